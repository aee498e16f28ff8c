"""A phone of fictional apps in headless Chromium, on which no action does real harm."""

from axis.devices.practice.phone import PracticePhone

__all__ = ["PracticePhone"]
