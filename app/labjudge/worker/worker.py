"""A worker: it claims jobs for its free slots, keeps their leases alive, and takes over those of dead workers.

Its threads only talk to the database and to LTI platforms, so it can live inside the web server. Grading is done by
child processes.
"""

import logging
import threading
import time
from collections.abc import Callable
from typing import Self

from labjudge.db import leases, workers
from labjudge.db.database import Database, Db
from labjudge.db.failures import Unavailable, plain_failures
from labjudge.db.waking import woken
from labjudge.sandbox.tiers import usable_cores
from labjudge.worker.giving_way import slot_in_the_way
from labjudge.worker.grade_sender import LOOK_FOR_GRADES_SECONDS, send_due_grades
from labjudge.worker.grader import Grader
from labjudge.worker.identity import identify, with_abilities
from labjudge.worker.processes import has_ended
from labjudge.worker.slot import Slot

RENEW_SECONDS = 4
TICK_SECONDS = 0.5
SWEEP_SECONDS = 2
# With the second that is needed to give work back, this fits the ten that Docker allows after SIGTERM.
GRACE_SECONDS = 6
# Workers are woken. They look by themselves only for a waking that was lost, and for other processes' jobs on SQLite.
LOOK_SECONDS = {"sqlite": 0.25, "postgresql": 2}

_log = logging.getLogger(__name__)


class Worker:
    def __init__(self, database: Database, slots: int | None = None) -> None:
        self._database = database
        self.identity = identify(slots or usable_cores())
        self._alarm = threading.Event()
        self._stopping = threading.Event()
        self._stopped = threading.Event()
        self._changed = threading.Condition()
        self._busy: list[Slot] = []
        self._idle: list[Grader] = []
        self._told: dict[str, tuple[int, int]] = {}
        self._renewed = self._swept = float("-inf")
        self._troubles: dict[str, str] = {}
        self._claimer = threading.Thread(target=self._keep_claiming, name="claim", daemon=True)
        self._keeper = threading.Thread(target=self._keep_leases, name="leases", daemon=True)
        self._sender = threading.Thread(target=self._keep_sending_grades, name="grades", daemon=True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        url = self._database.engine.url
        _log.info("worker started", extra={"worker": self.identity.name, "database": url.database, "host": url.host})
        self._idle.append(Grader())  # so that the first upload does not wait for an interpreter to start
        self._keeper.start()
        self._claimer.start()
        self._sender.start()

    def stop(self, grace_seconds: float = GRACE_SECONDS) -> None:
        """Finishes the jobs in hand if that takes only seconds, and gives back the rest."""
        if self._stopping.is_set():
            return
        self._stopping.set()
        self._alarm.set()
        self._claimer.join(1)
        with self._changed:
            self._changed.wait_for(lambda: not self._busy, grace_seconds)
            for slot in self._busy:
                slot.abandon()
            self._changed.wait_for(lambda: not self._busy, 2)
            idle, self._idle = self._idle, []
        self._stopped.set()
        self._keeper.join(1)
        self._sender.join(0.5)
        for grader in idle:
            grader.close()
        _log.info("worker stopped", extra={"worker": self.identity.name})

    def _keep_claiming(self) -> None:
        with woken(self._database, self._alarm):
            while not self._stopping.is_set():
                self._alarm.clear()
                if self._attempt(self._fill_slots):
                    self._alarm.wait(LOOK_SECONDS[self._database.engine.dialect.name])
                else:
                    self._stopping.wait(1)

    def _fill_slots(self, db: Db) -> None:
        me = self.identity
        free = me.slots - len(self._busy)
        if not free or not me.languages:
            return
        slots = workers.slots_in_all(db, me)
        waiting = leases.count_waiting(db, me.id, slots, free + 1)
        for _ in range(min(free, waiting)):
            grader = self._idle_grader()
            if self._stopping.is_set() or not (lease := leases.claim(db, me.id, slots)):
                return
            with self._changed:
                idle_cores = min(me.slots, usable_cores()) - sum(slot.cores for slot in self._busy)
                slot = Slot(self._database, me.name, lease, grader, max(1, idle_cores) if waiting == 1 else 1)
                self._idle.remove(grader)
                self._busy.append(slot)
            threading.Thread(target=self._work, args=(slot,), name="slot", daemon=True).start()

    def _idle_grader(self) -> Grader:
        """The one last used, whose caches are warm. It stays in the list until there is a job for it."""
        with self._changed:
            for spent in [grader for grader in self._idle if not grader.usable]:
                self._idle.remove(spent)
                spent.close()
            if not self._idle:
                self._idle.append(Grader())
            return self._idle[-1]

    def _work(self, slot: Slot) -> None:
        slot.work()
        with self._changed:
            self._busy.remove(slot)
            self._idle.append(slot.grader)
            self._changed.notify_all()
        self._alarm.set()

    def _keep_sending_grades(self) -> None:
        while not self._stopping.wait(LOOK_FOR_GRADES_SECONDS):
            self._attempt(self._send_grades)

    def _send_grades(self, db: Db) -> None:
        send_due_grades(db, self._stopping.is_set)

    def _keep_leases(self) -> None:
        while not self._stopped.is_set():
            if self._attempt(self._renew):  # first, or after an outage a worker would take over its own jobs
                self._attempt(self._sweep)
                self._attempt(self._make_way)
            self._stopped.wait(TICK_SECONDS)
        self._attempt(self._sign_off)

    def _renew(self, db: Db) -> None:
        """Every few seconds, and sooner to pass on the progress of a job that has outlasted a tick."""
        slots = self._busy.copy()
        progress = {slot.lease.token: (slot.grader.beat.done, slot.grader.beat.total) for slot in slots}
        news = any(self._told.get(token, tests) != tests for token, tests in progress.items())
        self._told = {token: self._told.get(token, (0, 0)) for token in progress}
        if not news and time.monotonic() - self._renewed < RENEW_SECONDS:
            return
        before, self.identity = self.identity, with_abilities(self.identity)
        if self.identity != before:
            self._alarm.set()
        with leases.briefly_writing(db):
            held = leases.renew(db, self.identity.id, progress)
            workers.report_in(db, self.identity)
        self._told, self._renewed = progress, time.monotonic()
        with self._changed:
            for slot in slots:
                if slot.lease.token not in held and slot in self._busy:
                    slot.abandon()

    def _sweep(self, db: Db) -> None:
        if time.monotonic() - self._swept < SWEEP_SECONDS:
            return
        dead = [id_ for id_, process in workers.neighbours(db, self.identity).items() if has_ended(process)]
        if count := leases.take_over(db, dead):
            _log.warning("took over jobs of a dead or frozen worker", extra={"jobs": count})
        if dead or count:
            with leases.briefly_writing(db):
                workers.forget(db, dead)
        self._swept = time.monotonic()

    def _make_way(self, db: Db) -> None:
        if slot := slot_in_the_way(db, self.identity, self._busy.copy()):
            with self._changed:
                if slot in self._busy:  # or its grading process may have another job by now
                    slot.give_way()

    def _sign_off(self, db: Db) -> None:
        with leases.briefly_writing(db):
            leases.give_back_all(db, self.identity.id)
            workers.forget(db, [self.identity.id])

    def _attempt(self, step: Callable[[Db], None]) -> bool:
        """A worker outlives any failure. One that repeats is logged once."""
        try:
            with self._database.session() as db, plain_failures():
                step(db)
        except Exception as error:
            if self._troubles.get(step.__name__) != str(error):
                self._troubles[step.__name__] = str(error)
                expected = isinstance(error, Unavailable | OSError)
                _log.error("worker cannot go on for now", extra={"reason": str(error)}, exc_info=not expected)
            return False
        self._troubles.pop(step.__name__, None)
        return True
