"""Group commit: concurrent small writes share one transaction, and therefore one fsync."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from app.store.database import Db, write_transaction

Item = TypeVar("Item")
Result = TypeVar("Result")


class GroupCommit[Item, Result]:
    def __init__(self, write_batch: Callable[[Db, Sequence[Item]], Sequence[Result]]) -> None:
        """An exception fails the whole group, so `write_batch` must return per-item rejections.

        On PostgreSQL, `write_batch` runs concurrently with other writers and must rely on constraints alone.
        """
        self._write_batch = write_batch
        self._pending_writes: deque[tuple[Item, Future[Result]]] = deque()
        self._executor = ThreadPoolExecutor(1, "writer")

    def write(self, item: Item) -> Result:
        """Queue `item`, block until its transaction commits, and return its result."""
        future: Future[Result] = Future()
        self._pending_writes.append((item, future))
        self._executor.submit(self._commit_pending_writes)
        return future.result()

    def _commit_pending_writes(self) -> None:
        if not (group := [self._pending_writes.popleft() for _ in range(len(self._pending_writes))]):
            return
        try:
            with write_transaction(exclusive=False) as db:
                results = self._write_batch(db, [item for item, _ in group])
        except Exception as error:
            for _, future in group:
                future.set_exception(error)
        else:
            for (_, future), result in zip(group, results, strict=True):
                future.set_result(result)
