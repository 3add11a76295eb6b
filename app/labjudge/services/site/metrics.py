"""What Prometheus is told about the site. It is read from the database, so every server tells the same."""

from collections.abc import Iterator, Mapping

from prometheus_client.core import GaugeMetricFamily, Metric
from sqlalchemy import func, select

from labjudge.db.database import Db
from labjudge.db.tables.submissions import Submission
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR
from labjudge.services.site.operations import operations


def site_metrics(db: Db) -> Iterator[Metric]:
    state = operations(db, OPERATOR)
    alive = [worker for worker in state.workers if worker.alive]
    counts = select(Submission.verdict, func.count()).where(~Submission.trial).group_by(Submission.verdict)
    submissions = dict(db.execute(counts).all())
    verdicts = [verdict for verdict in Verdict if verdict is not Verdict.NOT_RUN]
    yield _gauge("jobs_waiting", "Jobs in the queue.", "kind", {line.kind: line.waiting for line in state.queue})
    yield _gauge("jobs_running", "Jobs in a worker's hands.", "kind", {line.kind: line.running for line in state.queue})
    waits = {line.kind.value: line.oldest_seconds or 0 for line in state.queue}
    yield _gauge("oldest_job_seconds", "How long the oldest job in the queue has waited.", "kind", waits)
    workers = {"alive": len(alive), "silent": len(state.workers) - len(alive)}
    yield _gauge("workers", "Workers that reported lately, and those that did not.", "state", workers)
    slots = dict.fromkeys(state.unserved_languages, 0)
    for worker in alive:
        slots |= {name: slots.get(name, 0) + worker.slots for name in worker.languages}
    yield _gauge("slots", "Slots of living workers that can grade a language.", "language", slots)
    graded = {verdict.value: submissions.get(verdict, 0) for verdict in verdicts}
    yield _gauge("submissions", "Graded submissions, without trial runs.", "verdict", graded)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"labjudge_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family
