"""A spec folder in its second round, with a changed picture and a new file."""

from consensus_core import Client
from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.pictures import PictureFile
from consensus_core.rules.plans.sets import SubmittedFile

SPEC = """\
# Order export

## Format

Orders leave as CSV. A file holds one month.
"""
PLAN = """\
# Building the export

It follows [the format](spec.md#format), and extends [the orders module](../../shop/orders.py).

![From orders to a file](flow.svg)
"""
TASKS = "# Export tasks\n\n- [x] Add the route\n- [ ] Write the rows\n- [ ] Send the file\n"


def fill(me: Client, project: str) -> tuple[str, str]:
    """Make the set, unless it is there. Give its id, and that of the file with the picture."""
    lead = next((each.id for each in me.list_plans().plans if each.files), None)
    if lead is None:
        files = {"spec.md": SPEC, "plan.md": PLAN, "tasks.md": TASKS}
        lead, ids = _submit(me, project, files, ("Orders", "CSV"))
        me.thread(id=ids["spec.md"], anchor="one month", text="Finance needs a quarter.")
        me.sign_off(id=lead, verdict="revise", revision=1)
        files["spec.md"] = SPEC.replace("one month", "one quarter").replace("CSV", "zipped CSV")
        files["research.md"] = "# Export research\n\nThe largest month has 90,000 orders.\n"
        _submit(me, project, files, ("Orders", "CSV", "Zip"))
    return lead, next(each.plan.id for each in me.read_set(id=lead).files if each.plan.pictures)


def _submit(
    me: Client, project: str, texts: dict[str, str], steps: tuple[str, ...]
) -> tuple[str, dict[str, str]]:
    picture = (PictureFile.of("flow.svg", _flow(steps)),)
    sent = me.as_service("claude-code").submit_set(
        project=project,
        key="export",
        origin=Origin(path="specs/012-export", web="https://example.com/shop/storefront"),
        files=[
            SubmittedFile(path=path, text=text, pictures=picture if "flow.svg" in text else ())
            for path, text in texts.items()
        ],
    )
    return sent.id, {each.path: each.id for each in sent.files}


def _flow(steps: tuple[str, ...]) -> bytes:
    boxes = "".join(
        f'<rect x="{10 + 130 * index}" y="10" width="110" height="40" rx="6" fill="#dfe3ff"/>'
        f'<text x="{65 + 130 * index}" y="35" text-anchor="middle">{step}</text>'
        for index, step in enumerate(steps)
    )
    size = f'width="{130 * len(steps)}" height="60" viewBox="0 0 {130 * len(steps)} 60"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{boxes}</svg>'.encode()
