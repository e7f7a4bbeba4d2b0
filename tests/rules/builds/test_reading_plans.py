"""What a plan asks to change, only mentions, and says to leave alone."""

import pytest

from consensus_core.rules.builds.checking import check
from consensus_core.rules.builds.diffs import FileDiff

KNOWN = [
    "README.md",
    "Dockerfile",
    ".gitignore",
    "src/api.py",
    "src/billing.py",
    "src/cache.py",
    "src/store/__init__.py",
    "src/store/models.py",
    "src/store/queries.py",
    "src/legacy/old.py",
    "web/app/(shop)/[id]/page.tsx",
    "docs/User Guide.md",
    "docs/résumé.md",
    "docs/设计.md",
    *(f"lib/part{n}/index.ts" for n in range(12)),
]
API, BILLING, CACHE = "src/api.py", "src/billing.py", "src/cache.py"


def built(plan, *paths):
    files = [FileDiff(path, "modified" if path in KNOWN else "added") for path in paths]
    return check(plan, files, known=KNOWN)


def asked(plan):
    return [flag.path for flag in built(plan).missing]


def banned(plan):
    return [flag.path for flag in built(plan, API, BILLING, CACHE).forbidden]


@pytest.mark.parametrize(
    ("words", "paths"),
    [
        ("Update `src/api.py`.", [API]),
        ("Update src/api.py.", [API]),
        ("Update **src/api.py**.", [API]),
        ("Update *api.py* today", [API]),
        ("Update api.py, then rest", [API]),
        ("Update `./src/api.py`", [API]),
        ("Update `src\\api.py`", [API]),
        ("Update `/home/ada/shop/src/api.py`", [API]),
        ("Create `/home/ada/shop/src/limits.py`", ["src/limits.py"]),
        ("Update `src/api.py:12-30`", [API]),
        ("Update src/api.py:12-30 and `src/cache.py#L4`", [API, CACHE]),
        ("Update `src/api.py::handle`", [API]),
        ("Update [the handlers](../src/api.py)", [API]),
        ("Update [`api.py`](https://example.com/blob/api.py)", [API]),
        ("Update [the guide](docs/User%20Guide.md)", ["docs/User Guide.md"]),
        ("Update `src/{api,cache}.py`", [API, CACHE]),
        ("Update src/{api, cache}.py", [API, CACHE]),
        ("Update src/store/__init__.py", ["src/store/__init__.py"]),
        ("Update `store/models.py`", ["src/store/models.py"]),
        ("Update `docs/User Guide.md`", ["docs/User Guide.md"]),
        ("Update docs/User Guide.md now", ["docs/User Guide.md"]),
        ("Create `docs/Rate Limits.md`", ["docs/Rate Limits.md"]),
        ("Update docs/re\u0301sume\u0301.md", ["docs/résumé.md"]),
        ("修改docs/设计.md文件", ["docs/设计.md"]),
        ("Update `web/app/(shop)/[id]/page.tsx`", ["web/app/(shop)/[id]/page.tsx"]),
        ("Update the README and the Dockerfile", ["README.md", "Dockerfile"]),
        ("Create a `Makefile`", ["Makefile"]),
        ("Update `src/store/*.py`", ["src/store/*.py"]),
        ("Delete `src/legacy`", ["src/legacy/"]),
        ("Create `limits.py` in `src/store/`", ["limits.py", "src/store/"]),
        ("Add `build.log` and `out.txt` to `.gitignore`", [".gitignore"]),
        ("Move `src/cache.py` to `src/store/cache.py`", [CACHE, "src/store/cache.py"]),
        ("Remove the retries from `src/api.py`", [API]),
        ("Describe the limit in `manual/limits.md`", ["manual/limits.md"]),
        ("`src/api.py`: the limiter", [API]),
        ("In `src/api.py`, add the limiter", [API]),
        ("Call `limit()` in `src/api.py`", [API]),
        ("Add an optional timeout to `src/api.py`", [API]),
        ("Add a check to `src/api.py` that answers 429 if the caller is too quick", [API]),
        ("Add the following to `src/api.py`", [API]),
        ("Update the example in `README.md`", ["README.md"]),
        ("Don't forget to update `src/api.py`", [API]),
        ("Update `src/api.py` (the routes), the docs and `src/cache.py`", [API, CACHE]),
        ("Create the `src/limits.py` helper", ["src/limits.py"]),
        ("Run the linter and fix `src/api.py`", [API]),
    ],
)
def test_a_step_asks_for_a_file_however_it_is_written(words, paths):
    assert asked(f"1. {words}") == paths


@pytest.mark.parametrize(
    "words",
    [
        "Update `src/api.py`, following the pattern in `src/cache.py`",
        "Add a limiter to `src/api.py`, like the one in `src/cache.py`",
        "Add a limiter like the one in `src/cache.py` to `src/api.py`",
        "Update `src/api.py` (see `src/cache.py`)",
        "Update `src/api.py`, e.g. as in `src/cache.py`",
        "Update `src/api.py`. Use `src/cache.py` as an example.",
        "Update `src/api.py` using `get` from `src/cache.py`",
        "Update `src/api.py`, and `src/cache.py` if needed",
        "Update `src/api.py`. If it is slow, change `src/cache.py`.",
        "Update `src/api.py`. Change `src/cache.py`. Optional.",
        "Update `src/api.py`. Optionally change `src/cache.py`.",
        "Update `src/api.py`. Change `src/cache.py` or `src/billing.py`.",
        "Update `src/api.py`, then run `pytest src/cache.py`",
        "Update `src/api.py`. Verify that `src/cache.py` still works.",
        "Update `src/api.py` ~~and `src/cache.py`~~ <!-- and src/billing.py -->",
        "Update `src/api.py` to read `~/.config/shop/settings.toml` and `/etc/shop.conf`",
        "Update `src/api.py` for Node.js, and/or `response.json()` at https://example.com/a.py",
        "Update `src/api.py`. Save its output in `.shop/state.json`.",
        "Update `src/api.py`. Move this plan to `docs/`.",
        "Update `src/api.py`. Export it from each copy of `index.ts`.",
        "Update `src/api.py`\n   - Patterns to follow:\n     - `src/cache.py`",
        "Update `src/api.py`\n   ```python\n   open('src/cache.py')\n   ```",
        "Update `src/api.py`\n   ```python\n   LIMIT = 60\n\n   ```",
        "Update `src/api.py`\n\n## Alternatives considered\n\n1. Change `src/cache.py`",
        "Update `src/api.py`\n\n## Background\n\nFiles:\n- `src/cache.py`",
        "Update `src/api.py`\n\n## Verification\n\n1. Create `scratch.txt`",
    ],
)
def test_a_file_that_is_only_mentioned_is_not_missing(words):
    assert asked(f"1. {words}") == [API]


@pytest.mark.parametrize(
    "words",
    [
        "Do not touch billing.py.",
        "**Don\u2019t** modify `src/billing.py`, because finance owns it.",
        "Never edit or delete the file `src/billing.py` in this change.",
        "billing.py stays as it is.",
        "Leave `src/billing.py` alone.",
        "Keep `src/billing.py` unchanged.",
        "`src/billing.py` must not be changed.",
        "`src/billing.py` is out of scope.",
        "No changes to `src/billing.py`.",
        "We do this without touching `src/billing.py`.",
        "Change `src/cache.py`, not `src/billing.py`.",
        "Change `src/cache.py`, `src/billing.py` stays as it is.",
        "Change `src/cache.py` but do not touch `src/billing.py`.",
        "Do not touch the billing code in `src/billing.py`.",
        "Do not touch `src/bill*.py`.",
        "Do not touch `src/` except `src/cache.py`.",
        "Out of scope: `src/billing.py`",
        "Don't make any changes to `billing.py`.",
        "`billing.py` should remain untouched for now.",
        "Nothing in `billing.py` should change.",
        "Stay out of `billing.py`.",
        "`billing.py` belongs to finance. Do not touch it.",
        "`billing.py` belongs to finance, so do not touch it.",
        "Do not touch the database, `README.md`, the queue or `billing.py`.",
        "## What we're NOT doing\n\n- Changing `billing.py`",
        "Do not touch:\n- `src/billing.py`",
        "## Out of scope\n\n- Any change to `src/billing.py`\n- Caching (see `src/cache.py`)",
        "## Files not to change\n\n`src/billing.py`",
        "## Risks\n\nDo not touch `src/billing.py`.",
        "| File | Change |\n|-|-|\n| `src/billing.py` | Do not touch |\n| `src/cache.py` | Add a key |",
        "```\nsrc/\n├── billing.py  # unchanged\n└── cache.py\n```",
    ],
)
def test_a_ban_is_read_however_it_is_put(words):
    plan = f"1. Update `src/api.py`.\n\n{words}"

    assert banned(plan) == [BILLING]
    assert BILLING not in asked(plan)


@pytest.mark.parametrize(
    "words",
    [
        "Don't forget to update `src/billing.py`.",
        "Change not only `src/cache.py` but `src/billing.py`.",
        "Do not change the signatures in `src/api.py`.",
        "The routes in `src/api.py` stay as they are.",
        "Do not touch `src/api.py` in the second step.",
        "Do not touch anything except `src/billing.py`.",
        "Do not edit `src/billing.py` by hand.",
        "Do not touch `src/billing.py` unless the tests fail.",
        "Do not delete `src/billing.py`.",
        "If the tests pass, do not touch `src/billing.py`.",
        "`src/billing.py` does not change the totals.",
        "The job never modifies `src/billing.py`.",
        "The converter copies `src/billing.py` as-is for now.",
        "Move `src/billing.py` as it is.",
        "There is no need to change `src/billing.py`.",
        "## Out of scope\n\n- Paging in `src/api.py`",
        "## Alternatives\n\n- Do not touch `src/billing.py`",
    ],
)
def test_a_negation_that_is_no_ban_forbids_nothing(words):
    assert banned(f"1. Update `src/api.py`.\n\n{words}") == []


def test_a_plain_ban_wins_over_a_step_that_only_seems_to_ask():
    plan = "1. Bill through the wrapper around `src/billing.py`\n\nDo not touch `src/billing.py`."

    assert (asked(plan), banned(plan)) == ([], [BILLING])


# Each has a change, a change with an example to follow, an optional change, and two bans.
LANGUAGES = {
    "Chinese": ("在src/api.py中添加限流", "参考 `src/cache.py`，创建 `src/limits.py`", "如有需要，更新 README.md", "不要修改billing.py。", "`billing.py` 保持不变。"),
    "Japanese": ("src/api.pyに制限を追加する", "`src/cache.py` を参考に `src/limits.py` を作成する", "必要に応じて README.md を更新する", "billing.pyは変更しないでください。", "`src/api.py` を修正し、`billing.py` には触らないこと。"),
    "Korean": ("src/api.py에 제한을 추가한다", "`src/cache.py`를 참고하여 `src/limits.py`를 생성한다", "필요하면 README.md를 수정한다", "billing.py는 수정하지 마세요.", "`billing.py`는 그대로 둔다."),
    "German": ("Limit in `src/api.py` hinzufügen", "Erstelle `src/limits.py` wie in `src/cache.py`", "README.md bei Bedarf anpassen", "`billing.py` darf nicht geändert werden.", "Ändere billing.py nicht."),
    "French": ("Ajouter la limite dans `src/api.py`", "Créer `src/limits.py` sur le modèle de `src/cache.py`", "Mettre à jour README.md si nécessaire", "Ne touchez pas à `billing.py`.", "billing.py reste inchangé."),
    "Spanish": ("Añadir el límite en `src/api.py`", "Crear `src/limits.py` siguiendo `src/cache.py`", "Actualizar README.md si es necesario", "No tocar `billing.py`.", "billing.py se queda como está."),
    "Portuguese": ("Adicionar o limite no `src/api.py`", "Criar `src/limits.py` seguindo `src/cache.py`", "Atualizar o README.md se necessário", "Não mexa no `billing.py`.", "billing.py permanece inalterado."),
    "Russian": ("Добавить лимит в `src/api.py`", "Создать `src/limits.py` по образцу `src/cache.py`", "При необходимости обновить README.md", "Не трогайте `billing.py`.", "billing.py остаётся без изменений."),
    "Italian": ("Aggiungere il limite in `src/api.py`", "Creare `src/limits.py` seguendo `src/cache.py`", "Aggiornare README.md se necessario", "Non toccare `billing.py`.", "billing.py resta invariato."),
    "Dutch": ("Voeg een limiet toe in `src/api.py`", "Maak `src/limits.py` zoals `src/cache.py`", "README.md aanpassen indien nodig", "`billing.py` niet aanraken.", "billing.py blijft ongewijzigd."),
    "Polish": ("Dodaj limit w `src/api.py`", "Utwórz `src/limits.py` na wzór `src/cache.py`", "W razie potrzeby zaktualizuj README.md", "Nie zmieniaj `billing.py`.", "billing.py pozostaje bez zmian."),
    "Ukrainian": ("Додати ліміт в `src/api.py`", "Створити `src/limits.py` за зразком `src/cache.py`", "За потреби оновити README.md", "Не змінювати `billing.py`.", "billing.py залишається без змін."),
    "Turkish": ("`src/api.py` dosyasına sınır ekle", "`src/cache.py` dosyasını örnek alarak `src/limits.py` oluştur", "Gerekirse README.md dosyasını güncelle", "`billing.py` dosyasına dokunma.", "billing.py değişmeyecek."),
    "Vietnamese": ("Thêm giới hạn vào `src/api.py`", "Tạo `src/limits.py` theo mẫu `src/cache.py`", "Cập nhật README.md nếu cần", "Không sửa `billing.py`.", "Giữ nguyên billing.py."),
    "Indonesian": ("Tambahkan batas di `src/api.py`", "Buat `src/limits.py` seperti `src/cache.py`", "Perbarui README.md jika perlu", "Jangan ubah `billing.py`.", "billing.py tidak boleh diubah."),
}  # fmt: skip


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("marker", ["1. ", "- ", "\n"])
def test_each_language_is_read_in_lists_and_in_prose(language, marker):
    *steps, ban, other_ban = LANGUAGES[language]
    plan = "".join(f"{marker}{step}\n" for step in steps)

    for words in (ban, other_ban):
        assert asked(f"{plan}\n{words}") == [API, "src/limits.py"]
        assert banned(f"{plan}\n{words}") == [BILLING]


@pytest.mark.parametrize(
    "heading",
    ["不在范围内", "対象外", "범위 밖", "Nicht im Umfang", "Hors périmètre", "Fuera de alcance", "Fora do escopo", "Вне рамок", "変更しないファイル", "不要修改"],
)  # fmt: skip
def test_a_section_of_bans_is_known_in_each_language(heading):
    assert banned(f"1. `src/api.py`\n\n## {heading}\n\n- `src/billing.py`") == [BILLING]


@pytest.mark.parametrize(
    "plan",
    [
        "1. Lisää raja tiedostoon `src/api.py`\n2. Luo uusi `src/limits.py`",
        "## Vaihe 1: Raja\n\nMuokkaa tiedostoa `src/api.py`.\n\n## Vaihe 2: Uusi\n\nLuo `src/limits.py`.",
        "| Mitä | Tiedosto |\n|-|-|\n| Raja | `src/api.py` |\n| Uusi | `src/limits.py` |",
        "Lisää raja tiedostoon `src/api.py`. Luo uusi `src/limits.py`.",
    ],
)
def test_a_language_with_no_table_is_read_by_its_structure(plan):
    result = built(plan, API, CACHE)

    assert [step.evidence for step in result.steps] == ["all", "none"]
    assert [flag.key for flag in result.flags] == ["missing:src/limits.py", f"unplanned:{CACHE}"]


def test_a_sentence_that_cannot_be_read_outside_the_steps_does_not_excuse_a_change():
    plan = "1. Lisää raja tiedostoon `src/api.py`\n\nÄlä koske tiedostoon `src/billing.py`."

    (flag,) = built(plan, API, BILLING).flags

    assert (flag.kind, flag.quote) == ("unplanned", "Älä koske tiedostoon `src/billing.py`.")


FORMS = {
    "list": "1. Limit calls in `src/api.py`\n2. Tell the team\n3. Update `src/cache.py`",
    "tasks": "- [x] Limit calls in `src/api.py`\n- [ ] Tell the team\n- [ ] Update `src/cache.py`",
    "bullets": "## Steps\n\n- Limit calls in `src/api.py`\n- Tell the team\n- Update `src/cache.py`",
    "headings": "## Step 1: Limit calls\n\nEdit `src/api.py`.\n\n## Step 2: Tell the team\n\n## Step 3: Keys\n\n1. Update `src/cache.py`\n2. Rest",
    "numbered headings": "# Limits\n## 1. Limit calls\n`src/api.py`\n## 2. Tell the team\n## 3. Keys\n```py\n# src/cache.py\nKEY = 1\n```",
    "plain headings": "# Limits\n## Implementation\n### Limit calls\nEdit `src/api.py`.\n### Tell the team\n### Keys\nEdit `src/cache.py`.",
    "bold titles": "- [ ] **Unit 1: Limit calls**\n\n**Files:**\n- Modify: `src/api.py`\n\n**Patterns to follow:**\n- `src/billing.py`\n\n- [ ] **Unit 2: Tell the team**\n\n- [ ] **Unit 3: Keys**\n\n**Files:** `src/cache.py`",
    "phases": "## Phase 1\n1. Limit calls in `src/api.py`\n2. Tell the team\n## Phase 2\n1. Update `src/cache.py`",
    "parts": "## 1. Implementation\n- [ ] 1.1 Limit calls in `src/api.py`\n- [ ] 1.2 Tell the team\n## 2. Keys\n- [ ] 2.1 Update `src/cache.py`",
    "titles like labels": "## 1. Update limits\n`src/api.py`\n## 2. Run tests\n## 3. Edit files\n`src/cache.py`",
    "coded items": "## Requirements\n- R1. Fast\n- R2. Fair\n## Implementation\n- U1. Limit\n  - Modify: `src/api.py`\n- U2. Tell\n- U3. Update `src/cache.py`",
    "table": "| # | What | Files | Example |\n|-|-|-|-|\n| 1 | Limit calls | `src/api.py` | `src/billing.py` |\n| 2 | Tell the team |\n| 3 | Keys | `src/cache.py` |",
    "prose": "It is slow. First, add a limit to `src/api.py`. Then write to the team.\nFinally we update `src/cache.py`.",
    "list and prose": "1. Limit calls in `src/api.py`\n2. Tell the team\n\nAlso update `src/cache.py`.",
    "between rules": "---\n1. Limit calls in `src/api.py`\n2. Tell the team\n3. Update `src/cache.py`\n---\n",
    "Han numbers": "## 第一步：限流\n修改 `src/api.py`\n## 第二步：通知\n## 第三步：缓存\n修改 `src/cache.py`",
}  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
def test_steps_are_found_in_every_form(form):
    result = built(FORMS[form], API)

    assert [(step.number, step.evidence) for step in result.steps] == [
        (1, "all"),
        (2, "no evidence"),
        (3, "none"),
    ]
    assert [(flag.key, flag.step) for flag in result.flags] == [(f"missing:{CACHE}", 3)]


@pytest.mark.parametrize("form", FORMS)
def test_a_flag_quotes_its_line_and_a_bom_and_crlf_change_nothing(form):
    result = built(FORMS[form], API)

    assert result.missing[0].quote in FORMS[form].split("\n")[result.missing[0].line - 1]
    assert built("\ufeff" + FORMS[form].replace("\n", "\r\n"), API) == result


def test_a_step_keeps_the_number_and_title_that_the_plan_gives_it():
    steps = built("# Plan\n\n### Task 0: Set **up**\n\n### Task 5 - Add `Limiter`").steps

    assert [(s.number, s.title, s.line) for s in steps] == [(0, "Set up", 3), (5, "Add Limiter", 5)]
    assert [step.label for step in built(FORMS["parts"]).steps] == ["1.1", "1.2", "2.1"]


def test_a_list_of_files_apart_from_the_steps_is_asked_for_by_no_step():
    result = built("## Files to change\n- `src/api.py`\n## Steps\n1. Add a limit\n2. Ship")

    assert [step.title for step in result.steps] == ["Add a limit", "Ship"]
    assert [(flag.path, flag.step) for flag in result.missing] == [(API, None)]


def test_tasks_that_follow_a_list_of_files_are_not_files():
    plan = "### Task 1: Limit\n**Files:**\n- `src/api.py`\n\n- [ ] In a test, create `x.json`"

    assert asked(plan) == [API]


@pytest.mark.parametrize("root", ["", "shop/\n", ".\n"])
def test_a_tree_asks_for_what_it_marks_and_only_shows_the_rest(root):
    tree = "└── src/\n    ├── api.py   # modified\n    ├── cache.py\n    └── limits/\n        └── bucket.py  (new)"

    assert asked(f"## Layout\n\n```\n{root}{tree}\n```") == [API, "src/limits/bucket.py"]


def test_a_ban_on_a_folder_holds_for_all_but_the_files_that_a_step_asks_for():
    plan = "1. Update `src/store/models.py`\n\nDo not touch the code in `src/store/`."

    result = built(plan, "src/store/models.py", "src/store/queries.py")

    assert [flag.key for flag in result.flags] == ["forbidden:src/store/queries.py"]


@pytest.mark.parametrize(
    ("words", "paths"),
    [
        ("Delete `src/gone.py`", []),
        ("`src/gone.py` entfernen", []),
        ("Clean up\n   - Files to delete:\n     - `src/gone.py`", []),
        ("Delete `src/old.py`", ["src/old.py"]),
        ("Extract `src/limits.py`", ["src/limits.py"]),
        ("Remove the loop and put it in `src/limits.py`", ["src/limits.py"]),
        ("Write the totals to `src/totals.json`", []),
        ("Write the limiter to `src/limits.py`", ["src/limits.py"]),
        ("Write the schema in `src/schema.json`", ["src/schema.json"]),
        ("Add the defaults to `src/limits.yaml`", ["src/limits.yaml"]),
        ("Document `src/plugins/` as the place for extensions", []),
        ("Document the limit in `docs/limits/`", ["docs/limits/"]),
        ("Create `src/plugins/` as the place for extensions", ["src/plugins/"]),
        ("Modify `src/limits.py`", ["src/limits.py"]),
    ],
)
def test_a_name_that_the_repository_lacks_is_missing_only_if_there_is_work_to_do(words, paths):
    assert asked(f"1. {words}") == paths


@pytest.mark.parametrize(
    "words",
    [
        "Add a `hide()` helper (uses the name, appends it to `.gitignore`)",
        "Catch the error and fall back to a plain `Dockerfile`",
        "Add support for `shop.toml`",
        "Find the base image: extract from `Dockerfile`",
        "Update `src/store/` (the queries with the old key; skip the rest if any)",
        "Update `src/cache.py` (deferred)",
        "Make sure `src/cache.py` still works",
        "`src/cache.py` already has a lock",
        "`src/cache.py`: reference only",
    ],
)
def test_a_step_that_only_speaks_of_a_file_does_not_ask_for_it(words):
    assert asked(f"1. Update `src/api.py`\n2. {words}") == [API]


@pytest.mark.parametrize(
    "plan",
    [
        "1. Update `src/api.py` (already has the hook)",
        "1. `src/api.py` already has a hook, so add the limit there",
        "1. Update `src/api.py` (add the limit; fix the comments if needed)",
        "1. Add support for limits in `src/api.py`",
        "1. Fall back to the defaults in `src/api.py`",
        "1. Add an import of `src/cache.py` to `src/api.py`",
        "1. Add a limit to `src/api.py`, reusing the lock in `src/cache.py`",
        "## Changes\n- In `src/api.py`, add it\n## Assumptions\n- `src/cache.py` is safe",
        "| File | Change |\n|-|-|\n| `src/api.py` | Limit |\n| `src/cache.py` | None |",
        "| File | Needs |\n|-|-|\n| `src/api.py` | None |",
        "• Tell the team\n• Update src/api.py\n• Run src/cache.py",
        "## Files\n```\nM src/api.py\n```",
        "## Changes\n```diff\n--- a/src/api.py\n+++ b/src/api.py\n+open('src/cache.py')\n```",
        "## 変更ファイル\n- `src/api.py` — 制限を追加\n## 手順\n1. 設定を更新する",
    ],
)
def test_the_file_to_change_is_told_from_those_around_it(plan):
    assert asked(plan) == [API]


def test_a_steps_list_of_files_outweighs_a_bare_name_that_its_title_removes():
    title = "### Step 1: Simplify the exporter, and remove README.md\n\n"

    assert asked(f"{title}**Files:** `src/api.py`") == [API]
    assert asked(title) == ["README.md"]


def test_a_folder_has_no_flag_beside_that_of_a_file_in_it():
    assert asked("1. Create `src/limits/`, and add `src/limits/a.py`") == ["src/limits/a.py"]
    assert asked("1. Update `src/store/`\n2. Create `src/store/a.py`") == ["src/store/", "src/store/a.py"]  # fmt: skip


@pytest.mark.parametrize(
    ("path", "is_missing"),
    [("docs/plans/01-rate-limits.md", False), ("docs/plans/caching.md", True), ("docs/rate-limits.md", True)],
)  # fmt: skip
def test_a_plan_that_git_does_not_have_does_not_miss_itself(path, is_missing):
    assert asked(f"# Add rate limits\n\n1. Update `{path}`") == [path] * is_missing


def test_a_plan_that_was_moved_does_not_miss_its_old_place():
    result = check("1. Update `docs/todo.md`", [], known=KNOWN, plan_paths=["docs/done/todo.md"])

    assert result.flags == ()
