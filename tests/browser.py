"""Chromium, for the tests that open AXIS's own pages."""

from axis.devices.practice.browser import QUICK_START, find_chromium


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=[QUICK_START, "--disable-gpu"])
