import pytest

from engine.disk.encodings import ENCODINGS, WrongEncoding, decode
from engine.formats.markup import read_xml
from engine.model.limits import BadInput
from tests.support.makers import CASES

WESTERN = "Garde à Pied\nGroßdeutschland\nLégion étrangère\n2º Batallón\nJägarkår – Skåne\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_reads_alike_however_it_was_saved(encoding):
    assert decode(WESTERN.replace("\n", "\r\n").encode(encoding)).text == WESTERN


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("polish-1250", "Brygada Śląska"), ("russian-1251", "1-й полк"), ("greek-1253", "Ιερός Λόχος"),
        ("turkish-1254", "Kuşatma Bölüğü"), ("japanese-932", "歩兵第一連隊"),
    ],
)  # fmt: skip
def test_a_windows_code_page_is_detected(name, words):
    text, encoding = decode((CASES / "sheets" / f"{name}.csv").read_bytes())
    assert words in text
    assert encoding == "cp" + name.partition("-")[2]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_of_a_long_file_may_be_at_its_end(encoding):
    assert decode(("Allies,Infantry\n" * 50_000 + "Jäger").encode(encoding)).text.endswith("Jäger")


@pytest.mark.parametrize(
    "text", ['{"a": "<meta charset=windows-1251> Jäger"}', "# coding: cp1251\nJäger", "+AGE- ~{a~}"]
)
def test_what_a_unicode_file_says_about_encodings_does_not_change_it(text):
    assert decode(text.encode()).text == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_on_offer_can_be_chosen(encoding):
    assert decode("Name".encode(encoding), encoding.upper()) == ("Name", encoding)


@pytest.mark.parametrize(
    ("encoding", "cause"), [("utf-8", "Line 2 is not written in utf-8"), ("zlib", "not an encoding")]
)
def test_a_wrong_choice_is_refused(encoding, cause):
    with pytest.raises(BadInput, match=cause):
        decode(b"a\n\xe9", encoding)


@pytest.mark.parametrize(
    ("encoding", "name"), [("ISO-8859-2", "Łódź"), ("windows-1251", "Орёл"), ("Shift_JIS", "東京"), ("UTF-16", "Łódź")]
)
def test_xml_is_read_in_the_encoding_that_it_declares(encoding, name):
    assert read_xml(f'<?xml version="1.0" encoding="{encoding}"?><a n="{name}"/>'.encode(encoding)).get("n") == name


def test_xml_that_is_not_what_it_declares_needs_its_encoding_named():
    content = '<?xml version="1.0" encoding="UTF-8"?><a n="Sète"/>'.encode("cp1252")
    with pytest.raises(WrongEncoding, match=r"Line 1.*choose another"):
        read_xml(content)
    assert read_xml(content, "cp1252").get("n") == "Sète"
