"""The words that tell what a plan wants done with a file, in each language that has a table.

A row is a cue (see cues.py) and its phrases. In a phrase "_" stands for a space, and a final "*"
for any ending. All tables apply to every plan, so a word that means something else in another of
these languages is left out.
"""
# ruff: noqa: RUF001 (Cyrillic letters are meant)

ENGLISH = {
    "V": """add create write implement introduce make register wire define extend insert append
        document set put fix expose hook integrate enable bump raise lower increase reduce
        rework regenerate convert scaffold build declare""",
    "v": "new created added",
    "T": """touch touching touched modify modifying modified modification modifications change
        changes changed changing edit edits edited editing alter altering altered update updates
        updated updating rewrite rewriting refactor refactoring replace adjust amend revise""",
    "D": """remove delete drop move rename extract split strip export migrate merge deleted
        removed moved renamed""",
    "N": "not no never don't doesn't won't mustn't shouldn't cannot can't avoid without nothing",
    "K": """unchanged untouched unmodified alone as_is as-is as_it_is as_they_are intact
        off_limits off-limits hands_off frozen stays_the_same stay_the_same remains_the_same
        remain_the_same stays_put stay_put stay_out_of keep_out_of steer_clear_of""",
    "n": """need needs needed required necessary no_need_to not_need_to don't_need_to
        doesn't_need_to not_have_to don't_have_to""",
    "R": """see like follow follows following mirror mirrors mirroring similar_to based_on as_in
        cf same_as modelled_on modeled_on modelled_after modeled_after according_to e.g such_as
        matching instead_of rather_than compare refer_to as_done_in analogous_to consistent_with
        reusing as_per per_the""",
    "y": """per described explained outlined as_described as_specified as_documented as_defined
        as_shown as_explained as_outlined as_detailed as_stated as_listed as_given as_noted
        as_discussed as_laid_out as_set_out as_required_by in_line_with in_accordance_with
        conforming_to""",
    "r": """as_an_example as_a_reference as_reference as_a_template as_a_model as_a_guide
        for_reference reference_only for_context context_only""",
    "M": "pattern patterns example examples reference references precedent convention conventions",
    "U": "use uses using used reuse via call calls import imports load loads reads against copy",
    "u": "import_of support_for extract_from fall_back_to falls_back_to",
    "Q": """run verify confirm check read review inspect look study validate grep search audit
        verification validation acceptance still_works still_passes""",
    "O": """if_needed if_necessary if_required if_applicable if_appropriate as_needed
        as_necessary where_needed when_needed where_necessary if_need_be optionally maybe
        possibly perhaps consider might may_need only_if if_present if_any if_it_exists""",
    "o": "optional",
    "I": "if",
    "a": "already",
    "E": """except unless until before yet other_than apart_from outside beyond besides directly
        manually by_hand anything_but""",
    "L": "in inside within under at on of across",
    "A": "to into",
    "G": "from",
    "W": "with for as containing implementing exporting defining covering holding describing",
    "B": "that which so because since when where while but then",
    "&": "and nor plus",
    "|": "or",
    "X": """out_of_scope out-of-scope not_in_scope non-goals non-goal non_goals excluded
        exclusions not_doing won't_do not_in_this_change not_in_this_pr not_included""",
    "F": "file files",
    "f": "path paths",
    "S": "steps tasks plan implementation todo checklist",
    "s": "step task unit",
    "p": "phase stage milestone part",
    "C": """context background overview summary problem motivation goal goals notes current
        existing related relevant involved research requirements decisions decision impact
        dependencies risk risks assumptions""",
    "Z": """alternative alternatives option rejected future deferred later follow-up rollback
        question questions sources""",
    "w": "the_following modifies be_described be_explained be_outlined",
    "": """the a an any all both either this these it its we you i please also do does must
        should shall will would be is are was been stay stays remain remains leave left keep
        kept first next finally now just anything everything folder directory module package
        exactly entirely completely don't_forget_to do_not_forget_to never_forget_to remember_to
        make_sure make_sure_to be_sure_to need_to needs_to have_to not_only at_all here again ever
        """,
}

CHINESE = {
    "V": "添加 新增 增加 创建 新建 建立 实现 實現 编写 加入 注册 补充 修复 写入 接入 记录",
    "T": "修改 更改 改动 改動 变更 變更 更新 编辑 調整 调整 重构 触碰 改 动 動 碰",
    "D": "删除 刪除 移除 移动 移動 重命名 迁移 拆分",
    "N": "不要 不得 不能 不可 不应 不许 不会 禁止 请勿 請勿 切勿 勿 别 別 不",
    "K": "不变 不變 原样 原樣 维持现状",
    "R": "参考 參考 参照 參照 参见 仿照 类似 例如 详见 而不是",
    "y": "按照 按 根据 根據 依照 依据 依據 遵循 遵照",
    "r": "所述 所示",
    "U": "使用 调用 复用",
    "Q": "运行 验证 驗證 确认 检查 阅读 查看",
    "O": "如有需要 如有必要 如果需要 如需 必要时 可选 可能",
    "E": "除了 除非 以外 之外",
    "L": "在 中 里",
    "A": "到",
    "&": "和 与 以及 并 及",
    "B": "但 因为",
    "X": "范围之外 范围外 範圍外 不在范围 不在本次范围 超出范围 非目标 不涉及",
    "F": "文件 檔案 路径",
    "S": "实施 计划 方案",
    "s": "步骤 步驟 任务 任務",
    "p": "阶段 階段",
    "C": "背景 概述 现状 目标 风险",
    "Z": "备选 回滚 后续",
    "": "不要忘记 不要忘了 别忘了 别忘记 请 保持 任何 做 对 把 将 目录 需要",
    "n": "不需要 无需 不必 不用",
    "w": "不同 自动 启动 动态 分别 级别",
}

JAPANESE = {
    "V": "追加 作成 実装 新規 登録 記載 追記 導入",
    "T": "変更 修正 編集 触 変え 手を加え 手を入れ 書き換え いじ",
    "D": "削除 リネーム",
    "N": "ない ません ず てはいけない てはいけません てはならない ではなく",
    "K": "そのまま 現状のまま 現状維持 変更なし",
    "n": "不要です 必要はない 必要はありません",
    "R": "と同様 のように に倣 にならっ",
    "y": """に従 にしたが に基づ に沿 に準拠 のとおり の通り に記載の に記載されて に記載された
        に書かれ で説明されて で定義されているとおり の仕様に従 の説明に従 の記述に従""",
    "Q": "実行 確認 検証",
    "O": "必要に応じて 必要なら 必要であれば 必要があれば 任意",
    "L": "に で の",
    "&": "と や および",
    "X": "対象外 スコープ外 範囲外",
    "F": "ファイル",
    "S": "手順 計画",
    "s": "ステップ タスク",
    "p": "フェーズ",
    "C": "概要 目的 リスク",
    "Z": "代替案 今後",
    "": """を は も が には する します し ら れ り こと ください でください です にする 一切
        忘れず 忘れない""",
}

KOREAN = {
    "V": "추가 생성 작성 구현 등록 만들 만든",
    "T": "수정 변경 편집 업데이트 건드리 손대 바꾸",
    "D": "삭제 제거 이동",
    "N": "않 말 마세요 마십시오 마라 금지 안_됩니다",
    "K": "그대로",
    "R": "참고 참조 처럼 대신",
    "y": "에_따라 에_맞게 에_맞춰 에_설명된 에_명시된 에_기술된 에_정의된_대로 에_나온",
    "Q": "실행 확인 검증",
    "O": "필요하면 필요한_경우 필요시 필요_시 선택_사항",
    "L": "에 에서 의",
    "&": "와 과 및 하여 하고 해서",
    "X": "범위_밖 범위_외 범위에서_제외 제외",
    "F": "파일",
    "S": "계획",
    "s": "단계 작업",
    "C": "배경 개요 목표 위험",
    "Z": "대안",
    "": """을 를 은 는 이 가 도 하지 지 한다 합니다 는다 습니다 것 하세요 절대 둔다 둡니다 유지
        잊지_말 잊지_마세요""",
}

GERMAN = {
    "V": "hinzufüg* füge erstell* anlegen lege implementier* ergänz* schreib* erweiter*",
    "v": "neu neue",
    "T": """änder* geändert veränder* anfass* angefasst fass* anpass* angepasst bearbeit*
        aktualisier* anrühren""",
    "D": "entfern* lösch* verschieb* umbenenn*",
    "N": "nicht kein* niemals nie ohne",
    "K": "unverändert unberührt unangetastet wie_es_ist wie_sie_ist in_ruhe tabu",
    "R": "siehe wie analog vorbild vgl statt anstatt z.b",
    "y": "gemäß gemäss laut entsprechend_der nach_vorgabe",
    "r": "als_vorlage als_beispiel als_vorbild",
    "Q": "prüf* überprüf* ausführen lies",
    "O": "falls_nötig wenn_nötig falls_erforderlich bei_bedarf gegebenenfalls ggf eventuell",
    "E": "außer",
    "L": "im unter",
    "A": "zu nach",
    "W": "mit für",
    "&": "und sowie",
    "|": "oder",
    "B": "aber weil sondern",
    "X": "nicht_im_umfang außerhalb_des_umfangs nicht-ziele nicht_enthalten",
    "F": "datei dateien",
    "S": "schritte aufgaben umsetzung",
    "s": "schritt aufgabe",
    "C": "hintergrund kontext überblick ziel risiken",
    "Z": "alternativen",
    "": """der die das den dem bitte darf dürfen soll wird werden bleibt bleiben so sie
        nicht_vergessen vergiss_nicht""",
}

FRENCH = {
    "V": "ajout* créer crée créez implément* écri* nouveau documenter",
    "T": "modifi* toucher touche touchez touché changer changez changé mettre_à_jour mettez_à_jour",
    "D": "supprim* déplac* renomm* retir*",
    "N": "ne n' pas jamais aucun* sans",
    "K": "inchangé* tel_quel telle_quelle tels_quels",
    "R": "voir comme inspir* sur_le_modèle suivre suivant au_lieu",
    "y": "selon d'_après conformément_à tel_que_décrit tel_que_défini tel_que_spécifié",
    "r": "comme_exemple comme_modèle",
    "Q": "vérifi* lancer lancez exécut* lire",
    "O": "si_nécessaire si_besoin au_besoin éventuellement le_cas_échéant facultatif",
    "E": "sauf",
    "L": "dans de",
    "A": "à vers",
    "W": "avec pour",
    "&": "et ni",
    "|": "ou",
    "B": "mais qui",
    "X": "hors_périmètre hors_du_périmètre hors_champ hors_de_portée",
    "F": "fichier fichiers",
    "S": "étapes tâches",
    "s": "étape tâche",
    "C": "contexte objectif risques",
    "": """faire le la les l' d' doit être est reste restent ne_pas_oublier n'_oubliez_pas
        n'_oublie_pas""",
}

SPANISH = {
    "V": "añad* agreg* crear crea implementar implementa escrib* nuevo documentar",
    "T": "modific* modifiq* tocar toca toques toque cambi* editar edites actualiz* actualic*",
    "D": "elimin* borrar borra mover mueve renombr*",
    "N": "nunca sin ningún",
    "K": "como_está tal_cual intacto queda_igual",
    "R": "ver véase como siguiendo según igual_que en_lugar en_vez",
    "y": "de_acuerdo_con como_se_documenta",
    "r": "como_ejemplo como_referencia como_modelo",
    "Q": "verific* comprob* comprueba ejecut*",
    "O": "si_es_necesario si_hace_falta si_fuera_necesario opcionalmente quizá quizás",
    "E": "excepto salvo",
    "L": "en",
    "W": "con",
    "&": "y",
    "B": "pero porque que",
    "X": "fuera_de_alcance fuera_del_alcance",
    "F": "archivo archivos fichero ficheros",
    "S": "pasos tareas implementación",
    "s": "paso tarea",
    "p": "fase",
    "C": "contexto antecedentes objetivo riesgos",
    "Z": "alternativas",
    "": "hacer hagas el los las se debe queda permanece no_olvides no_olvidar no_olvide",
}

PORTUGUESE = {
    "V": "adicion* acrescent* criar crie implemente escrev* novo",
    "T": "alterar altere alterado alteraç* mexer mexa mudar mude edite atualiz*",
    "D": "remover remova excluir exclua apag* mova renome*",
    "N": "não sem nenhum*",
    "K": "inalterad* como_estão",
    "R": "veja seguindo conforme em_vez",
    "y": "de_acordo_com segundo conforme_descrito como_descrito conforme_especificado",
    "r": "como_exemplo como_referência",
    "Q": "verifiq* rodar rode",
    "O": "se_necessário se_for_necessário se_preciso caso_necessário talvez",
    "E": "exceto",
    "L": "em na",
    "A": "para",
    "W": "com",
    "&": "e nem",
    "B": "mas",
    "X": "fora_do_escopo fora_de_escopo fora_do_âmbito",
    "F": "arquivo arquivos ficheiro ficheiros",
    "S": "passos etapas tarefas implementação",
    "s": "passo etapa tarefa",
    "C": "riscos contexto",
    "": "fazer faça o os deve ser fica não_esqueça não_se_esqueça não_esquecer",
}

RUSSIAN = {
    "V": "добав* созда* реализова* реализуй* напис* напиш* опис* опиш* исправ* новый",
    "T": "измен* меня* трога* затрагива* редактир* обнов* править правьте",
    "D": "удал* перенес* перемест* переимен* убра* убер*",
    "N": "не нельзя без никаких никогда запрещено",
    "K": "как_есть неизменн* нетронут*",
    "R": "см смотри* как по_образцу по_аналогии аналогично например вместо",
    "y": "согласно в_соответствии_с следуя как_описано",
    "r": "как_пример как_образец",
    "Q": "провер* запуст* прочит*",
    "O": "при_необходимости если_нужно если_потребуется если_необходимо возможно опционально",
    "E": "кроме",
    "L": "в во",
    "G": "из",
    "W": "с для",
    "&": "и ни",
    "|": "или",
    "B": "но а чтобы потому",
    "X": "вне_рамок за_рамками вне_области вне_объёма не_входит",
    "F": "файл*",
    "S": "шаги задачи план реализация",
    "s": "шаг задача",
    "p": "этап",
    "C": "контекст обзор цель риски",
    "Z": "альтернативы",
    "": """вносить вносите остаётся остается остаются остав* должен следует не_забудь
        не_забудьте не_забыть""",
}

ITALIAN = {
    "V": "aggiung* creare scriv*",
    "T": "toccare cambiare aggiorn*",
    "D": "rimuov* spost*",
    "N": "non senza",
    "K": "invariat* com'è",
    "R": "vedi seguendo",
    "y": "secondo in_base_a come_da come_descritto come_specificato come_indicato come_definito",
    "O": "se_necessario",
    "L": "nel",
    "X": "fuori_ambito",
    "": "il resta rimane non_dimenticare_di",
}

DUTCH = {
    "V": "voeg toevoegen maak aanmaken",
    "T": "wijzig* aanpassen aanraken",
    "D": "verwijder* verplaats*",
    "N": "niet geen",
    "K": "ongewijzigd",
    "R": "zie zoals",
    "y": "volgens overeenkomstig",
    "O": "indien_nodig",
    "X": "buiten_scope",
    "": "het blijft vergeet_niet",
}

POLISH = {
    "V": "dodaj dodać utwórz utworzyć stwórz napisz zaimplement* opisz",
    "T": "zmień zmieni* modyfik* zmodyfik* zaktualiz* edytuj ruszaj ruszać dotyka*",
    "D": "usuń usunąć przenie*",
    "K": "bez_zmian",
    "R": "zobacz wzorem na_wzór jak",
    "y": "zgodnie_z według zgodnie_z_opisem",
    "O": "w_razie_potrzeby jeśli_trzeba opcjonalnie",
    "X": "poza_zakresem",
    "F": "plik pliku pliki",
    "": "pozostaje zostaje nie_zapomnij",
}

UKRAINIAN = {
    "V": "додати додай* створ* реаліз*",
    "T": "змін* онов* чіпа* редагу*",
    "D": "видал* переміст*",
    "R": "див за_зразком",
    "y": "згідно згідно_з відповідно_до як_описано як_зазначено як_вказано",
    "O": "за_потреби якщо_потрібно",
    "X": "поза_межами",
    "": "залишається залишити не_забудьте",
}

# A Turkish verb comes last and holds its own "not", so only the exceptions to a request are listed.
TURKISH = {
    "K": "dokunma* dokunulma* değiştirme değiştirmey* değiştirilmey* değişmey*",
    "r": """örnek_alarak uyarınca dosyasına_göre belgesine_göre e_göre a_göre ye_göre ya_göre
        açıklandığı belirtildiği anlatıldığı tanımlandığı""",
    "O": "gerekirse gerekiyorsa",
    "X": "kapsam_dışı",
    "F": "dosya*",
}

VIETNAMESE = {
    "V": "thêm tạo viết",
    "T": "sửa chỉnh_sửa cập_nhật thay_đổi đụng",
    "D": "xóa xoá di_chuyển",
    "N": "không đừng",
    "K": "giữ_nguyên",
    "R": "theo_mẫu tham_khảo",
    "y": "theo theo_mô_tả như_mô_tả như_được_mô_tả như_đã_mô_tả",
    "w": "theo_dõi",
    "O": "nếu_cần",
    "L": "trong vào",
    "X": "ngoài_phạm_vi",
    "": "được đừng_quên",
}

INDONESIAN = {
    "V": "tambah* buat tulis",
    "T": "ubah mengubah diubah perbarui sentuh",
    "D": "hapus pindah*",
    "N": "jangan tidak tanpa",
    "R": "seperti lihat mengikuti",
    "y": "sesuai sesuai_dengan menurut berdasarkan dijelaskan",
    "O": "jika_perlu bila_perlu",
    "X": "di_luar_cakupan",
    "": "boleh jangan_lupa",
}

# The starts of verbs that say more than their cue does.
DELETING = """delet remov drop lösch entfern supprim elimin borra exclu apag rimuov verwijder usuń
    удал видал hapus xóa 删除 刪除 移除 削除 삭제"""
DESCRIBING = "document describe mention explain"
SAVING = "write save log output dump persist"
EMITTING = "return raise throw emit expose re-export верн возвра"
VALIDATING = "validate"
REPLACING = "replac rewrit refactor convert rework"
# These may stand between "delete" and a file, and leave no doubt that the whole file is meant.
DISUSED = "old unused obsolete legacy dead deprecated empty entire whole"

LANGUAGES = (
    ENGLISH,
    CHINESE,
    JAPANESE,
    KOREAN,
    GERMAN,
    FRENCH,
    SPANISH,
    PORTUGUESE,
    RUSSIAN,
    ITALIAN,
    DUTCH,
    POLISH,
    UKRAINIAN,
    TURKISH,
    VIETNAMESE,
    INDONESIAN,
)
