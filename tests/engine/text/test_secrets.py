import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.engine.text.secrets import MASK, find, mask, mask_part, mask_parts

KEY_LINES = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7madeUpForTest\nq2w3e4r5t6y7u8i9o0pAsDfGhJkL\nZx=="


@pytest.mark.parametrize(
    ("template", "secret", "kind"),
    [
        ("Paid with {} today", "5555 5555 5555 4444", "card"),
        ("{} exp 12/27", "4111-1111-1111-1111", "card"),
        ("Kim,{},12/27", "4111111111111111", "card"),
        ("01/03/2024 {} 12.50", "4111 1111 1111 1111", "card"),
        ("Use {}.", "3782 822463 10005", "card"),
        ("Nr. {}", "4111\u00a01111\u00a01111\u00a01111", "card"),
        ("wrapped {} here", "4111 1111\n1111 1111", "card"),
        ("Card 2024 {}", "4111 1111 1111 1111", "card"),
        ("Visa {}", "4222222222222", "card"),
        ("Card\t{}", "4111\t1111\t1111\t1111", "card"),
        ("Konto {} BIC COBADEFF", "DE89 3704 0044 0532 0130 00", "iban"),
        ("{}", "NL91ABNA0417164300", "iban"),
        ("à {} merci", "FR14 2004 1010 0505 0001 3M02 606", "iban"),
        ("to {} now", "MT84 MALT 0110 0001 2345 MTLC AST0 01S", "iban"),
        ("iban:{}", "gb82west12345698765432", "iban"),
        ("Kim Lee {}", "078-05-1120", "id"),
        ("Social Security Number: {}", "078051120", "id"),
        ("NI: {}", "AB 12 34 56 C", "id"),
        ("National Insurance number {}", "AB123456C", "id"),
        ("Passport no. {}", "X1234567", "id"),
        ("DNI {}", "12345678Z", "id"),
        ("{}", "529.982.247-25", "id"),
        ("{}", "756.9217.0769.85", "id"),
        ("Password: {}\nUser: kim", "swordfish", "password"),
        ("password: {}", "password123", "password"),
        ("The wifi password is {} as before", "Blue7horse", "password"),
        ("Your password has been reset to {} today", "k9Xw2", "password"),
        ("Password for the router: {}", "swordfish", "password"),
        ("Password:\n  {}\n", "Tr0ub4dor&3", "password"),
        ("Password\t{}", "hunter2", "password"),
        ('DB_PASSWORD="{}"', "two words", "password"),
        ('{{"password": "{}"}}', "swordfish", "password"),
        ("<password>{}</password>", "s3cret", "password"),
        ("Passphrase: {}\nnext", "correct horse battery staple", "password"),
        ("İİ Kennwort: {}", "Geheim!23", "password"),
        ("Mot de passe : {}", "soleil", "password"),
        ("Wachtwoord: {}", "zonnig", "password"),
        ("My PIN is {}.", "4821", "password"),
        ("CVV {}", "123", "password"),
        ("PIN-Nr.: {}", "4821", "password"),
        ("Ihr Zugangscode: {}", "4821-7733", "password"),
        ("Your access code is {}.", "839 201", "password"),
        ("Access code\t{}", "Xk29Lm", "password"),
        ("Code d’accès : {}", "55A21", "password"),
        ("Código de acesso: {}", "77123", "password"),
        ("Aktivierungscode {}", "ABCD-1234-EFGH", "password"),
        ("| Item | Value |\n|---|---|\n| Password | {} |\n| Site | shop |", "two words", "password"),
        ("User\tkim\nWi-Fi password\t{}\nSite\tshop", "swordfish", "password"),
        ("Benutzer;kim\r\nPasswort;{};;\r\n", "blaue Wiese", "password"),
        ("Password ........ {}", "swordfish", "password"),
        ("postgres://kim:{}@db.example/x", "s3cret", "password"),
        ("name,url,username,password,note\nshop,https://a.example,kim,{},\n", "swordfish", "password"),
        ("# Notes\n\n| Site | **Password** |\n|---|---|\n| shop | {} |\n\nThe end\na | b | c", "swordfish", "password"),
        ("Seite;Benutzer;Kennwort\nLaden;kim;{}", "sonne", "password"),
        ("Site    User   Password   Notes\nshop           {}  old one", "swordfish", "password"),
        ("Site  User  Password\nthe corner shop  kim  {}", "swordfish", "password"),
        ("Password\n{}\n", "N3xtLineYak", "password"),
        ("The password is {} for guests", "purple-otter-lamp", "password"),
        ("The wifi password is {}.\nEnjoy", "sunflower", "password"),
        ('"totp":"{}"', "JBSWY3DPEHPK3PXP", "key"),
        ("apiKey = {}", "9f8e7d6c5b4a3f2e", "key"),
        ("Product key: {}", "AB1CD-EF2GH-IJ3KL-MN4OP", "key"),
        ("id {} end", "AKIA" + "A1B2" * 4, "key"),
        ("{}", "ghp_" + "a1B" * 12, "key"),
        ("see\n-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", KEY_LINES, "key"),
        ("{}\n-----END PRIVATE KEY-----", KEY_LINES, "key"),
    ],
)
def test_a_secret_is_masked_and_nothing_else(template, secret, kind):
    text = template.format(secret)
    assert [found[2] for found in find(text)] == [kind]
    assert mask(text) == template.format("".join(each if each.isspace() else MASK for each in secret))


@pytest.mark.parametrize(
    "text",
    [
        "Parcel 4111 1111 1111 1112 and ISBN 978-0-306-40615-7",
        "EAN 4006381333931, phone 0044 20 7946 0000, on 2024-03-01",
        "pi is near 0.4111111111111111",
        "https://example.org/status/4111111111111111",
        "<4111111111111111.JavaMail@example.org>",
        "sales 1200 4111 1111 1111 1111 1300 1400",
        "4111\n1111\n1111\n1111",
        "GB82 WEST 1234 5698 7654 33",
        "Please call me at 713 408 4315 if you have any questions",
        "The password is stored safely. Forgot your password? Password: see the letter we sent.",
        "Password: ********\npassword = getpass()\npassword: str\npassword=${DB_PASSWORD}\nPassword: <yours>",
        "self.password = password",
        "The password is incorrect.\nYour password is too short.\nThe password is required\nThe password is yours.",
        "Ask for the site, login, password\nand, if they have one, a hint",
        "Password:\nSignature:",
        "Access code: see the letter. The access code is required. Security code 12.50",
        "| Password | Strength |\n|---|---|",
        "Password\tNotes",
        "Password, please\nPassword\tsee the letter",
        "Connect pin 12 to pin 100; shipping: 4821",
        "The secret: patience. Key: value. A token of thanks. First pass: done",
        "-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA\n-----END PUBLIC KEY-----",
        "",
    ],
)
def test_what_only_looks_like_a_secret_stays(text):
    assert find(text) == []


def test_every_card_of_a_long_list_is_masked():
    assert "1" not in mask("4111111111111111\n" * 300)


def test_a_part_is_masked_by_what_stands_outside_it():
    table = "url,username,password\n" + "https://a.example,kim,swordfish\n" * 40
    assert "sword" not in mask_part(table, 900, 1100)
    assert "sword" not in mask_part("Some notes. " * 90 + "\n" + table, 1900, 2100)
    later = table[910:]
    assert "sword" not in mask(later, head=table) + mask_part(later, 300, 380, head=table)
    assert len(mask(later, head=table)) == len(later)
    text = "filler " * 100 + "4111 1111 1111 1111 end"
    assert mask_part(text, len(text) - 13, len(text)) == "•••• •••• end"


@pytest.mark.parametrize(
    "listed",
    [
        "TAN-Liste:\n" + "".join(f"{number}. {731_000 + 37 * number}\n" for number in range(1, 151)),
        "Recovery codes:\n" + "".join(f"{number}. 7F3K-9Q{number:02}-ZZ41\n" for number in range(1, 21)),
        "Security questions:\n" + f"What did {'we and ' * 20}you call the cat? Whiskers7\n" * 7,
    ],
)
def test_no_part_of_a_long_list_of_secrets_shows(listed):
    text = "Some notes. " * 300 + "\n" + listed
    whole, starts = mask(text), range(len(text) - len(listed), len(text), 50)
    assert MASK in whole[-20:]
    assert mask_parts([(text, at, at + 80, "") for at in starts]) == [whole[at : at + 80] for at in starts]


PIECES = [
    "4111 1111 1111 1111",
    "password: ",
    "PIN ",
    "key",
    "IBAN ",
    "GB82",
    "123456",
    "://",
    "@",
    "\n",
    " ",
    ",",
    "٣",
]


@given(st.lists(st.one_of(st.sampled_from(PIECES), st.text(st.characters(), max_size=4)), max_size=30).map("".join))
def test_masking_keeps_every_offset(text):
    masked, found = mask(text), find(text)
    assert len(masked) == len(text)
    assert all(first[1] <= second[0] for first, second in zip(found, found[1:], strict=False))
    changed = [at for at in range(len(text)) if masked[at] != text[at]]
    assert all(any(start <= at < end for start, end, _ in found) for at in changed)


TEXTS = st.lists(
    st.sampled_from([*PIECES, "site,user,password\n", "bank,kim,Blue7horse\n", "filler " * 40]), max_size=12
)


@given(st.lists(st.tuples(TEXTS.map("".join), st.integers(0, 900), TEXTS.map("".join)), max_size=4))
def test_parts_are_masked_together_as_each_is_alone(drawn):
    parts = [(text, start % (len(text) + 1), start % (len(text) + 1) + 80, head) for text, start, head in drawn]
    assert mask_parts(parts) == [mask_part(*part) for part in parts]
