"""What is known of particular programs. A pattern is matched at the start of a command's words."""

import re
from collections.abc import Iterator, Sequence

DOWNLOADERS = frozenset({"curl", "wget", "fetch", "http", "https", "xh", "nc"})
SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "fish"})
INTERPRETERS = frozenset({"python", "node", "ruby", "perl", "php", "deno", "bun"})
DATABASES = frozenset({
    "psql", "pgcli", "mysql", "mariadb", "sqlite", "duckdb", "sqlcmd", "cqlsh", "bq", "mongo",
    "mongosh", "clickhouse-client", "cockroach", "snowsql",
})  # fmt: skip

# Any words. The bound keeps a search linear.
_ANY = r"(?: \S+){0,40}?"
_ALL_FILES = r"(?:\.|:/|\*)"
_RISKS = {
    "a forced push": rf"git push{_ANY} (?:--force\S*|-[a-z]*f[a-z]*|\+\S+|--mirror)",
    "a deletion of a remote branch": rf"git push{_ANY} (?:--delete|-d|--prune|:\S+)",
    "a loss of uncommitted work": (
        rf"git (?:reset{_ANY} --hard|clean(?!{_ANY} -[a-z]*n){_ANY} (?:-\w*f\w*|--force)"
        rf"|checkout{_ANY} {_ALL_FILES}|restore(?! --staged \S+$){_ANY} {_ALL_FILES}|stash clear"
        rf"|(?:checkout|switch){_ANY} (?:-f|--force|--discard-changes)|branch -D (?:main|master))"
    ),
    "a rewrite of the repository's history": r"git (?:filter-branch|filter-repo|reflog expire)",
    "a change to git's hooks": rf"git config{_ANY} (?i:core\.hooksPath) \S+",
    "a deletion or exposure on GitHub": (
        rf"gh (?:repo (?:delete|archive|edit{_ANY} --visibility\S*)|release delete"
        rf"|api{_ANY} (?:-X|--method) DELETE)"
    ),
    "a command that empties a database": (
        rf"dropdb|mysqladmin{_ANY} drop|(?:redis|valkey)-cli{_ANY} (?i:flushall|flushdb)"
        rf"|(?:rails|rake){_ANY} db:(?:drop|reset|purge)\S*|prisma migrate reset|heroku pg:reset"
        rf"|(?:python \S*manage\.py|manage\.py|django-admin) (?:flush|reset_db)"
        r"|mix ecto\.(?:drop|reset)|supabase db reset --linked|alembic downgrade base"
        r"|php artisan (?:migrate:(?:fresh|reset)|db:wipe)|dotnet ef database drop"
    ),
    "a command that shows credentials": (
        rf"gh auth token|gcloud{_ANY} print-(?:access|identity)-token|az account get-access-token"
        rf"|security (?:find-\w+-password|dump-keychain)|gpg{_ANY} --export-secret-\S+"
        rf"|kubectl{_ANY} get secrets?(?:/\S+)?{_ANY} (?:-o|--output)\S*|vault (?:kv get|read)"
        rf"|aws{_ANY} (?:get-secret-value|export-credentials|create-access-key)"
        r"|aws configure get \S*(?:secret|token)\S*|gcloud secrets versions access"
        rf"|(?:echo{_ANY} \$\{{?|printenv )\w*(?:SECRET|TOKEN|PASSWORD|_KEY)\}}?$"
    ),
    "a command that erases a disk": (
        r"mkfs\S*|wipefs|blkdiscard|(?:fdisk|parted|sgdisk)(?! -l)|diskutil (?:erase|partition)\w+"
    ),
    "a change to the whole machine": (
        r"shutdown|reboot|halt|poweroff|systemctl (?:poweroff|reboot|halt)|crontab(?! -l) \S+"
        rf"|kill \S+{_ANY} -1$|ip6?tables{_ANY} (?:-F|--flush)|ufw (?:disable|reset)"
        r"|userdel|deluser|passwd|chpasswd|visudo"
    ),
    "a change to live infrastructure": (
        rf"(?:terraform|tofu|terragrunt)(?! plan){_ANY} (?:destroy|apply)|pulumi (?:destroy|up)"
        rf"|(?:cdk|serverless|sls) (?:destroy|remove)|helm{_ANY} (?:uninstall|delete)"
        rf"|(?:kubectl|oc)(?! auth){_ANY} (?:delete|drain|--replicas=0)"
        rf"|aws{_ANY} (?:s3 r[mb]|(?:delete|terminate)-\S+)"
        rf"|aws s3 sync{_ANY} --delete|(?:gcloud|az|doctl){_ANY} delete|gsutil{_ANY} r[mb]"
        rf"|(?:heroku|fly|flyctl){_ANY} (?:apps:)?destroy|vercel (?:remove|rm)"
    ),
    "a deletion of containers' data": (
        rf"(?:docker|podman) (?:volume (?:rm|prune)|system prune{_ANY} --volumes)"
        rf"|(?:docker|podman)[ -]compose{_ANY} down{_ANY} (?:-v|--volumes)"
    ),
    "a release of a package": (
        r"(?:npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit) (?:publish|unpublish|yank)"
        r"|twine upload|gem (?:push|yank)|dotnet nuget push"
    ),
    "a command that answers or removes this guard": (
        rf"consensus{_ANY} (?:approve|setup|sign-off|human[._]approve|policy[._]assign)"
    ),
}
_CHANGES_THE_PROJECT = re.compile(
    r"(?:git (?:commit|apply|am|merge|rebase|cherry-pick|revert|push|mv|rm)|patch)(?: |$)"
)
_REHEARSAL = re.compile(r" --(?:dry-?run(?:=client|=server)?|help)(?: |$)")
_SQL_STRING = re.compile(r"'[^']*'")
_DESTRUCTIVE_SQL = re.compile(
    r"(?:\b|^-[ce])(?:drop\s+(?:table|database|schema|column|keyspace)\b|truncate\s+(?!\()"
    r"|dropDatabase\(|\.drop\(\)|deleteMany\(\s*\{\s*\}\s*\))",
    re.IGNORECASE,
)
_EVERY_ROW = re.compile(
    r"(?:-[ce]|--\w+=)?\s*(?:delete\s+from|update\s+\S+\s+set)\s", re.IGNORECASE
)
_CONDITION = re.compile(r"\bwhere\b(?!\s+(?:1\s*=\s*1|true)\s*$)", re.IGNORECASE)


def risks(words: Sequence[str]) -> Iterator[str]:
    """Name what is risky about a command, whatever files it is given."""
    line = " ".join(re.sub(r"\s", "_", word[:200]) or "_" for word in words)
    if not _REHEARSAL.search(line):
        yield from (what for what, each in _RISKS.items() if re.match(rf"(?:{each})(?: |$)", line))


def changes_the_project(words: Sequence[str]) -> bool:
    """Tell whether a command changes files that it does not name."""
    return bool(_CHANGES_THE_PROJECT.match(" ".join(words[:2])))


def destroys_data(script: str) -> bool:
    """Tell whether a database script drops something, or changes every row of a table."""
    statements = _SQL_STRING.sub("''", script).split(";")
    return any(
        _DESTRUCTIVE_SQL.search(each) or (_EVERY_ROW.match(each) and not _CONDITION.search(each))
        for each in statements
    )
