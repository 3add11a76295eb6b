"""Which inputs no student may be shown, however they were come by: those of the secret tests."""

import hashlib
from collections.abc import Iterable

from labjudge.domain.cases import Case
from labjudge.domain.limits import MIB
from labjudge.problems.problem import Test

# Splitting takes many times an input's size in memory, and nothing that is generated is larger.
_MAX_SPLIT_BYTES = 2 * MIB


class SecretInputs:
    """Spacing is ignored: `4 5` on one line gives away a test that has them on two. A sample is no secret."""

    def __init__(self, tests: Iterable[Test]) -> None:
        secret, public = set[bytes](), set[bytes]()
        for test in tests:
            (public if test.sample else secret).add(_fingerprint(test.case()))
        self._fingerprints = secret - public

    def __contains__(self, case: Case) -> bool:
        return _fingerprint(case) in self._fingerprints


def _fingerprint(case: Case) -> bytes:
    files = sorted(case.files)
    whole = hashlib.sha256(ascii((case.args, [name for name, _ in files])).encode())
    for content in (case.stdin, *(content for _, content in files)):
        words = b" ".join(content.split()) if len(content) <= _MAX_SPLIT_BYTES else content
        whole.update(hashlib.sha256(words).digest())
    return whole.digest()
