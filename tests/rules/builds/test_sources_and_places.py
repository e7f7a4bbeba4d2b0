"""A file that a step cites is told from one in which it asks for work."""

import pytest

from consensus_core.rules.builds.checking import check

KNOWN = ["api.md", "server.py", "billing.py", "rates.json", "tests/test_billing.py"]


def asked(words):
    return [flag.path for flag in check(f"1. {words}", [], known=KNOWN).missing]


@pytest.mark.parametrize(
    "words",
    [
        *(
            f"Update `server.py` as {verb} in `api.md`."
            for verb in ("described", "specified", "documented", "defined", "shown", "explained", "outlined")
        ),
        *(
            f"Update `server.py` {word} `api.md`."
            for word in ("according to", "per", "as per", "following", "per the table in", "as specified by", "in line with")
        ),
        "Update `server.py` as described in section 2 of `api.md`.",
        "As described in `api.md`, update `server.py`.",
        "Add the route described in `api.md` to `server.py`.",
        "按照 `api.md` 修改 `server.py`。",
        "根据 `api.md` 中的说明修改 `server.py`。",
        "如 `api.md` 中所述，修改 `server.py`。",
        "`api.md` に従って `server.py` を修正する。",
        "`api.md` に記載されているとおりに `server.py` を修正する。",
        "`server.py` を `api.md` の仕様に従って修正する。",
        "`api.md`에 따라 `server.py`를 수정한다.",
        "`api.md`에 설명된 대로 `server.py`를 수정한다.",
        "`server.py` gemäß `api.md` anpassen.",
        "Ändere `server.py` wie in `api.md` beschrieben.",
        "Modifier `server.py` comme décrit dans `api.md`.",
        "Modifier `server.py` d'après `api.md`.",
        "Modifier `server.py` conformément à `api.md`.",
        "Actualizar `server.py` como se describe en `api.md`.",
        "Actualizar `server.py` de acuerdo con `api.md`.",
        "Atualizar `server.py` conforme descrito no `api.md`.",
        "Atualizar `server.py` de acordo com o `api.md`.",
        "Обновить `server.py`, как описано в `api.md`.",
        "Обновить `server.py` в соответствии с `api.md`.",
        "Aggiornare `server.py` come descritto in `api.md`.",
        "Aggiornare `server.py` secondo `api.md`.",
        "Wijzig `server.py` zoals beschreven in `api.md`.",
        "Wijzig `server.py` volgens `api.md`.",
        "Zaktualizuj `server.py` zgodnie z opisem w `api.md`.",
        "Оновити `server.py`, як описано в `api.md`.",
        "Оновити `server.py` відповідно до `api.md`.",
        "`api.md` dosyasına göre `server.py` dosyasını güncelle.",
        "`api.md`'de açıklandığı gibi `server.py` dosyasını güncelle.",
        "Cập nhật `server.py` như mô tả trong `api.md`.",
        "Cập nhật `server.py` theo `api.md`.",
        "Perbarui `server.py` seperti yang dijelaskan di `api.md`.",
        "Perbarui `server.py` sesuai dengan `api.md`.",
    ],
)  # fmt: skip
def test_a_file_that_a_step_cites_is_not_missing(words):
    assert asked(words) == ["server.py"]


@pytest.mark.parametrize(
    "words",
    [
        "Allow 60 requests per minute in `server.py`.",
        "Add the limit as described above in `server.py`.",
        "Raise the limit defined in `server.py`.",
        "The limit must be described in `server.py`.",
        "根据用户在 `server.py` 中添加限流",
        "`server.py` を仕様に従って修正する。",
    ],
)
def test_the_same_words_cite_nothing_away_from_the_path(words):
    assert asked(words) == ["server.py"]


@pytest.mark.parametrize(
    "words",
    [
        "Remove the unused import from `billing.py`.",
        "Drop the call to `charge()` from `billing.py`.",
        "Delete the duplicate load step in `billing.py`.",
        "Fix the import order in `billing.py`.",
        "Validate the amount in `billing.py`.",
        "**Validate** the amount and currency in `billing.py`.",
        "Return 429 from `billing.py`.",
        "Raise `LimitError` from `billing.py`.",
        "Вернуть 429 из `billing.py`.",
    ],
)
def test_a_step_that_says_what_a_files_code_must_do_asks_for_that_file(words):
    assert asked(f"Update `server.py`.\n2. {words}") == ["server.py", "billing.py"]


@pytest.mark.parametrize(
    "words",
    [
        "Validate `billing.py`.",
        "Validate that the totals in `billing.py` are right.",
        "Validate the entries in `rates.json`.",
        "Validate the behaviour in `tests/test_billing.py`.",
        "Return the rates from `rates.json`.",
        "Return the total from `billing.py` in `server.py`.",
        "Remove the import from `billing.py` in `server.py`.",
        "Import `charge` from `billing.py`.",
    ],
)
def test_a_file_that_is_only_read_or_checked_is_not_missing(words):
    assert asked(f"Update `server.py`.\n2. {words}") == ["server.py"]
