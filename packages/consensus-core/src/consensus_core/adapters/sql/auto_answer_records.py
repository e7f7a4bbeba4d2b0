"""The projects that answer by themselves, and the posts that wait in them."""

from collections.abc import Iterable

from sqlalchemy import bindparam, delete, select

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records
from consensus_core.adapters.sql.tables import auto_answers, pending_posts
from consensus_core.rules.runs.auto_answers import AutoAnswerSetting, PendingPost

_ALL = select(auto_answers.c.body)
_GET = _ALL.where(auto_answers.c.project == bindparam("project"))
_PROJECTS = select(pending_posts.c.project).distinct()
_POSTS = (
    select(pending_posts.c.body)
    .where(pending_posts.c.project == bindparam("project"))
    .order_by(pending_posts.c.number)
)
_DELETE_POST = delete(pending_posts).where(pending_posts.c.post == bindparam("post"))


class SqlAutoAnswers(Records):
    """The `AutoAnswerRecords` port."""

    def get(self, project_id: str) -> AutoAnswerSetting | None:
        body = self._value(_GET, project=project_id)
        return bodies.recall(body, AutoAnswerSetting) if body else None

    def all(self) -> list[AutoAnswerSetting]:
        return [bodies.recall(body, AutoAnswerSetting) for (body,) in self._rows(_ALL)]

    def save(self, setting: AutoAnswerSetting) -> None:
        row = {"project": setting.project, "body": bodies.dump(setting)}
        self._upsert(auto_answers, ("project",), [row])

    def projects_with_posts(self) -> list[str]:
        return [project for (project,) in self._rows(_PROJECTS)]

    def posts(self, project_id: str) -> list[PendingPost]:
        return [
            bodies.load(body, PendingPost) for (body,) in self._rows(_POSTS, project=project_id)
        ]

    def add_post(self, post: PendingPost) -> None:
        row = {"project": post.project, "post": post.id, "body": bodies.dump(post)}
        self._upsert(pending_posts, ("post",), [row])

    def delete_posts(self, posts: Iterable[PendingPost]) -> None:
        self._run_each(_DELETE_POST, [{"post": each.id} for each in posts])
