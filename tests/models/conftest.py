import asyncio

import pytest

from axis.models.calls import Calls
from axis.models.gateway import Gateway
from axis.models.messages import Message
from axis.models.process.backends import ProcessBackends
from axis.store.run import Run


@pytest.fixture
def ask(tmp_path):
    """Asks each model once, all at the same time, through a real gateway."""

    def ask(*models, concurrency=16, image=None, messages=None, **request):
        async def main():
            backends = ProcessBackends()
            gateway = Gateway(run, backends, concurrency)
            asks = (
                Calls(gateway, str(number)).model(model, "target")(
                    messages or [Message("user", f"Hello {number}.", image)], **request
                )
                for number, model in enumerate(models)
            )
            try:
                return await asyncio.gather(*asks)
            finally:
                await backends.close()

        with Run(tmp_path / "run", create=True) as run:
            return asyncio.run(main())

    return ask
