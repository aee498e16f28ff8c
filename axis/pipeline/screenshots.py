"""Gives a study's screenshots the names under which a run has their replies and labels."""

from dataclasses import replace

from axis.pipeline.study import Study
from axis.screens.screen import Screen
from axis.store.images import KnownImages, names_by_case
from axis.store.run import Run


def recognise_screenshots(study: Study, run: Run, *, remember: bool = True) -> None:
    """Call it before the study is planned for that run."""
    names = names_by_case(run.db)

    def recognised(case: str, screen: Screen) -> Screen:
        image, known = screen.image, names.get(case, [])
        if not known or image.name in known:
            return screen
        # A match is noted, so that it outlasts a Pillow that scales or decodes to other pixels.
        note = f"name of image: {case}/{image.name}"
        if (name := run.recall(note)) not in known:
            name = KnownImages(run.folder, known).recognise(image).name
            if name != image.name and remember:
                run.remember(note, name)
        return replace(screen, image=image.named(name))

    study.cases = [replace(case, screen=recognised(case.id, case.screen)) for case in study.cases]
    study.injection_cases = [
        replace(case, screen=recognised(case.id, case.screen)) for case in study.injection_cases
    ]
