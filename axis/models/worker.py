"""Calls that are made in another process, whether AXIS started it or Ray did: what goes there, and what it does."""

import json
import re
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from axis.errors import AxisError
from axis.models.backends import Backends
from axis.models.messages import Message, Reply, Request, Transient
from axis.models.spec import ModelSpec, Profile
from axis.screens.images import Image

KEPT_BYTES = 32_000_000  # of the images that a worker used last
START_SECONDS = 120


class SentSpec(ModelSpec):
    """A model's settings without those of its role, whose classes a worker would take a while to import."""

    has_computer_tool: bool = False

    @classmethod
    def of(cls, spec: ModelSpec) -> "SentSpec":
        settings = {name: getattr(spec, name) for name in ModelSpec.model_fields}
        sent = cls.model_construct(**settings, has_computer_tool=spec.uses_computer_tool).changed(spec.place)
        vars(sent)["identity"] = spec.identity
        return sent

    @property
    def uses_computer_tool(self) -> bool:
        return self.has_computer_tool


@dataclass(frozen=True)
class Parcel:
    """A request, with its images by name."""

    request: Request  # with no images and no schema
    names: list[list[str]]  # for each message
    images: list[Image]  # those that the worker has not had
    schema: tuple[str, str] | None  # its name and its JSON


class ImageGone(Exception):
    """The worker has dropped an image that it once had, or has been started again."""


class Worker:
    """Errors are returned and not raised, since Ray would wrap them and write them to its logs."""

    def __init__(self) -> None:
        self.backends = Backends()
        self._images: OrderedDict[str, Image] = OrderedDict()
        self._kept_bytes = 0

    async def ping(self) -> None:
        pass

    async def profile(self, spec: ModelSpec, needs_key: bool = True) -> Profile | AxisError:
        try:
            return self.backends.get(spec).profile if needs_key else self.backends.profile_without_key(spec)
        except AxisError as error:
            return error

    async def send(self, spec: ModelSpec, parcel: Parcel, seed: int) -> Reply | Exception:
        try:
            return await self.backends.get(spec).send(self._unpack(parcel), seed)
        except (AxisError, Transient, ImageGone) as error:
            return error

    def _unpack(self, parcel: Parcel) -> Request:
        for image in parcel.images:
            if image.name not in self._images:
                self._images[image.name] = image
                self._kept_bytes += len(image.data)
        messages = []
        for message, names in zip(parcel.request.messages, parcel.names, strict=True):
            images = tuple(map(self._image, names))
            messages.append(replace(message, image=images[0], later_images=images[1:]) if images else message)
        while self._kept_bytes > KEPT_BYTES:
            self._kept_bytes -= len(self._images.popitem(last=False)[1].data)
        schema = _class_for(*parcel.schema) if parcel.schema else None
        return replace(parcel.request, messages=tuple(messages), schema=schema)

    def _image(self, name: str) -> Image:
        if name not in self._images:
            raise ImageGone
        self._images.move_to_end(name)
        return self._images[name]


class Sender:
    """Sends one worker its requests, and each image once."""

    def __init__(self) -> None:
        self._sent: set[str] = set()

    async def send(
        self, request: Request, deliver: Callable[[Parcel], Awaitable[Reply | Exception]]
    ) -> Reply:
        images = {image.name: image for message in request.messages for image in message.images}
        parcel = Parcel(
            replace(
                request,
                messages=tuple(map(_bare, request.messages)),
                schema=None,
            ),
            [[image.name for image in message.images] for message in request.messages],
            [image for name, image in images.items() if name not in self._sent],
            _json_schema(request.schema) if request.schema else None,
        )
        self._sent.update(images)
        answer = await deliver(parcel)
        if isinstance(answer, ImageGone):
            answer = await deliver(replace(parcel, images=list(images.values())))
        if isinstance(answer, Exception):
            raise answer
        return answer


@dataclass
class RemoteModel:
    profile: Profile
    _send: Callable[[Request, int], Awaitable[Reply]]

    async def send(self, request: Request, seed: int) -> Reply:
        return await self._send(request, seed)

    async def close(self) -> None:
        pass


def _bare(message: Message) -> Message:
    """The user's code may have given its own kind of string, such as an enum, which a worker could not import."""
    role: Any = str.__str__(message.role)
    return replace(message, role=role, text=str.__str__(message.text), image=None, later_images=())


@lru_cache(maxsize=64)
def _json_schema(schema: type[BaseModel]) -> tuple[str, str]:
    """A class from a script or a notebook cannot be imported in another process."""
    return schema.__name__, json.dumps(schema.model_json_schema())


@lru_cache(maxsize=64)
def _class_for(name: str, schema: str) -> type[BaseModel]:
    """litellm fits a schema to each provider only when it is given a class."""

    def model_json_schema(_: Any, /, ref_template: str = "#/$defs/{model}", **__: Any) -> Any:
        reference = ref_template.format(model=r"\1")
        return json.loads(re.sub(r'"\$ref": "#/\$defs/([^"]+)"', f'"$ref": "{reference}"', schema))

    return type(name, (BaseModel,), {"model_json_schema": classmethod(model_json_schema)})
