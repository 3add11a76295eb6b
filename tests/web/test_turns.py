import asyncio

from labjudge.web.turns import READS_AT_ONCE, ReadsTakeTurns


async def send_all(methods, turn_seconds, **options):
    """The methods of the requests that got in while none could end; then each ends by failing."""
    inside, may_end = [], asyncio.Event()

    async def app(scope, *_):
        inside.append(scope["method"])
        await may_end.wait()
        raise RuntimeError

    gate = ReadsTakeTurns(app, turn_seconds, **options)
    requests = asyncio.gather(
        *(gate({"method": each, "path": "/"}, None, None) for each in methods), return_exceptions=True
    )
    for _ in range(10 * len(methods)):
        await asyncio.sleep(0)
    early = list(inside)
    may_end.set()
    await requests
    assert sorted(inside) == sorted(methods)
    return early


def test_an_upload_overtakes_the_reads_that_wait_and_each_of_them_gets_its_turn():
    assert asyncio.run(send_all(["GET"] * 20 + ["POST"], 3600)) == ["GET"] * READS_AT_ONCE + ["POST"]
    assert asyncio.run(send_all(["GET"] * 20 + ["POST"], 3600, sqlite=True)) == ["GET", "POST"]


def test_a_read_that_outlasts_its_turn_holds_up_no_other():
    assert asyncio.run(send_all(["GET"] * 20, 0)) == ["GET"] * 20
