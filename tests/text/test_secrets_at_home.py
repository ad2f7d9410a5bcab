"""Secrets as a household writes them, and the figures beside them that must stay readable."""

import re

import pytest

from desktop_miner.text.secrets import MASK, mask, mask_part

# What stands between ⟦ and ⟧ is masked, and nothing else.
CASES = [
    "WiFi password: ⟦correct horse battery⟧\nBins go out on Monday",
    "Password: ⟦my dog has 4 fleas⟧",
    "Password: ⟦I love Lisbon 1987⟧ (changed in May)",
    "Password: ⟦Blue7horse staple⟧  User: kim",
    "Password: ⟦swordfish⟧ User: kim",
    "Password: ⟦Blue7horse⟧ for the guests",
    "App password: ⟦abcd efgh ijkl mnop⟧",
    "Password:\n⟦purple monkey dishwasher⟧\n",
    "The wifi password is ⟦purple monkey dishwasher⟧. Enjoy your stay",
    "<password>⟦two words⟧</password>",
    "Das WLAN-Passwort lautet: ⟦Sonne Mond und Sterne⟧",
    "Passwort für den Router: ⟦grüne Wiese 12⟧",
    "WLAN-Schlüssel: ⟦4829 1057 3846 2019 5573⟧",
    "WLAN-Netzwerkschlüssel: ⟦48291057384620195573⟧",
    "Mot de passe\u00a0: ⟦Hunter2222⟧",
    "Mot\u00a0de\u00a0passe Wi\u2011Fi\u202f:\u00a0⟦le chat dort⟧",
    "Votre mot de passe est « ⟦soleil levant⟧ »",
    "Clé WPA : ⟦A1B2 C3D4 E5F6 7788⟧",
    "Contraseña del wifi: ⟦mi casa azul⟧",
    "Clave: ⟦Tortuga77⟧",
    "Clave de acceso: ⟦girasol⟧",
    "La password è ⟦Girasole88⟧",
    "Parola d’ordine: ⟦luna piena⟧",
    "Wachtwoord van de router: ⟦rode fiets 12⟧",
    "Paswoord: ⟦zonnig⟧",
    "Palavra-passe: ⟦bom dia mundo⟧",
    "Senha do Wi-Fi: ⟦casa amarela⟧",
    "Recovery Key: ⟦123456-234567-345678-456789-567890-678901-789012-890123⟧",
    "Recovery Key:\r\n\r\n\t⟦123456-234567-345678-456789-\n567890-678901-789012-890123⟧\r\n\r\nIf the above fails",
    "Recovery key ⟦ABCD-EFGH-JKLM-NPQR-STUV-WXYZ⟧",
    "Your recovery code is ⟦7KQ2 M9XD 44TP ZC81⟧ and is shown once",
    "Backup codes:\n⟦1. 1234 5678\n2. 2345 6789⟧\nKeep them safe",
    "Recovery codes\n⟦a1b2c-d3e4f\n9f8e7-d6c5b⟧",
    "Secret Key: ⟦A3-ABC123-DEF456-GHJ78-KLM90⟧",
    "Wiederherstellungsschlüssel: ⟦123456-234567-345678-456789⟧",
    "Clé de récupération\u00a0: ⟦123456-234567-345678-456789⟧",
    "Clave de recuperación: ⟦123456-234567-345678-456789⟧",
    "Chiave di ripristino: ⟦123456-234567-345678-456789⟧",
    "Herstelsleutel: ⟦123456-234567-345678-456789⟧",
    "Chave de recuperação: ⟦123456-234567-345678-456789⟧",
    "Seed phrase:\n⟦witch collapse practice feed shame open\ndespair creek road again ice least⟧",
    "PIN: ⟦0000⟧, PUK: ⟦12345678⟧",
    "Geheimzahl: ⟦4821⟧",
    "Code confidentiel\u00a0: ⟦4821⟧",
    "Pincode: ⟦482193⟧",
    "4 High Street\nDoor PIN: ⟦482193⟧",
    "Passport number: ⟦123456789⟧ Expires 01.03.2031",
    "Passport ⟦X1234567⟧, booking 99887766",
    "Passport number for Kim Lee is ⟦533401372⟧",
    "Passport No./Passeport No.\n⟦533401372⟧",
    "Reisepass-Nr.: ⟦C01X00T47⟧",
    "Passnummer ⟦CF4K7J2L9⟧",
    "Personalausweisnummer: ⟦L01X00T47⟧",
    "N° de passeport\u00a0: ⟦12AB34567⟧",
    "Pasaporte n.º ⟦PAA123456⟧",
    "Numero di passaporto: ⟦YA1234567⟧",
    "Paspoortnummer: ⟦NW12K4PB5⟧",
    "Passaporte nº ⟦CB123456⟧",
    "⟦L898902C36UTO7408122F1204159ZE184226B<<<<<10⟧",
    "Codice fiscale: ⟦RSSMRA85T10A562S⟧",
    "Sozialversicherungsnummer ⟦65 170839 J 003⟧",
    "Employee 204817 NI number ⟦AB123456C⟧ Tax 1234.56",
    "NI number  Payroll\n⟦AB123456C⟧  204817",
    "BSN  Personeelsnummer\n⟦111222333⟧  2048170",
    "SSN: ⟦078 05 1120⟧ 1234.56",
    "Site, User, Password\nbank, kim, ⟦First11x⟧\nshop, kim, ⟦two words⟧",
    'Site, Notes, Password\nbank, "one, two", ⟦First11x⟧',
    'Site,Password,Notes\nbank,⟦First11x⟧,"one\n\ntwo"\nshop,⟦Second99x⟧,',
    'Site,Notes,Password\r\nbank,"one, two, three\r\n\r\nfour",⟦First11x⟧\r\nshop,,⟦second⟧',
    "Site\tPassword\tNotes\nbank\t⟦First11x⟧\tone\n\ntwo\nshop\t⟦second⟧",
    "Sitio;Usuario;Contraseña\nbanco;kim;⟦girasol⟧",
    "Naam,Wachtwoord,PIN\nbank,⟦zonnig⟧,⟦4821⟧",
    "Name,Passport number,Born\nKim,⟦533401372⟧,1980",
    "Gross pay 9800.00\nNational Insurance 1234.56\nNet pay 123456.78",
    "National Insurance 123456\nSocial Security: 12,345.67 Medicare 1234.56",
    "National Insurance 2023-2024",
    "Sécurité sociale 12 500,00 172,50",
    "Seguridad Social 1.234,56\nSegurança Social 123456,00",
    "Steuer-ID ⟦36 574 261 809⟧ Brutto 4250,00 Personalnummer 204817",
    "Passport: 01.03.2031\nPassport photos, order 12345678",
    "4 MG Road, Bengaluru PIN: 560001",
    "12 Gandhi Nagar\nJaipur\nPin Code - 302 015",
    "Name,City,PIN\nAsha,Pune,411001",
    "Password: see the back of the router",
    "Password: at least 8 characters",
    "Passwort: siehe Rückseite\nMot de passe : voir au dos",
    "Your password is case sensitive.\nThe password is stored securely offline.",
    "Keep your recovery key somewhere safe. Product code: 1234-5678-9012-3456",
    "Palabras clave: vivienda, alquiler",
    "Betaald met pin 1234,56",
]


@pytest.mark.parametrize("case", CASES)
def test_the_secrets_are_masked_and_nothing_else(case):
    expected = re.sub("(?s)⟦(.*?)⟧", lambda secret: re.sub(r"\S", MASK, secret[1]), case)
    assert mask(re.sub("[⟦⟧]", "", case)) == expected


def test_no_cut_through_a_table_with_paragraphs_in_its_cells_shows_a_password():
    table = "Site, Password, Notes\n" + 'bank, zzzz, "one\n\ntwo"\n' * 30
    for at in range(25, len(table), 3):
        assert "z" not in mask_part(table, at, at + 60) + mask(table[at:], head=table)
