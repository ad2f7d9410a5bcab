"""Other names of the places that photos are stored under: `Frankreich`, `Lisboa`.

They are folded, and in the seven languages of `time_words`. The countries' names are from the Unicode CLDR.
"""

_COUNTRIES = """\
Afghanistan: afganistan, afeganistao
Aland Islands: alandinseln, iles aland, islas aland, isole aland, aland, ilhas aland, alanda
Albania: albanien, albanie
Algeria: algerien, algerie, argelia, algerije
American Samoa: amerikanisch samoa, samoa americaines, samoa americana, samoa americane, amerikaans samoa
Andorra: andorre
Anguilla: anguila
Antigua and Barbuda: antigua barbuda, antigua et barbuda, antigua y barbuda, antigua e barbuda, antigua en barbuda
Argentina: argentinien, argentine, argentinie
Armenia: armenien, armenie
Australia: australien, australie
Austria: osterreich, autriche, oostenrijk
Azerbaijan: aserbaidschan, azerbaidjan, azerbaiyan, azerbaigian, azerbeidzjan, azerbaijao
Bahamas: bahama s, baamas
Bahrain: bahrein, barein, barem
Bangladesh: bangladesch, banglades, bangladeche
Barbados: barbade
Belarus: bielorussie, bielorrusia, bielorussia, bielorrussia
Belgium: belgien, belgique, belgica, belgio, belgie
Belize: belice
Benin: benim
Bhutan: bhoutan, butan, butao
Bolivia: bolivien, bolivie
Bosnia and Herzegovina: bosnia herzegovina, bosnie herzegovine, bosnia ed erzegovina, bosnia e herzegovina
Botswana: botsuana
Brazil: brasilien, bresil, brasil, brasile, brazilie
Brunei Darussalam: brunei
Bulgaria: bulgarien, bulgarie, bulgarije
Burkina Faso: burquina faso
Cambodia: kambodscha, cambodge, camboya, cambogia, cambodja, camboja
Cameroon: kamerun, cameroun, camerun, kameroen, camaroes
Canada: kanada
Cape Verde: cabo verde, cap vert, capo verde, kaapverdie
Cayman Islands: kaimaninseln, iles caimans, islas caiman, isole cayman, kaaimaneilanden, ilhas cayman, ilhas caimao
Central African Republic: republica centroafricana, repubblica centrafricana, republica centro africana
Chad: tschad, tchad, ciad, tsjaad, chade
Chile: chili, cile
China: chine, cina
Colombia: kolumbien, colombie
Comoros: komoren, comores, comoras, comore, comoren
Congo: congo brazzaville, kongo brazzaville, republica do congo
Cote d'Ivoire: costa d avorio, ivoorkust, costa do marfim
Croatia: kroatien, croatie, croacia, croazia, kroatie
Cuba: kuba
Curacao: curazao, curacau
Cyprus: zypern, chypre, chipre, cipro
Czech Republic: czechia, tschechien, tchequie, chequia, cechia, tsjechie, tchequia
Democratic People's Republic of Korea: north korea, nordkorea, coree du nord, corea del nord, noord korea
Denmark: danemark, dinamarca, danimarca, denemarken
Djibouti: dschibuti, yibuti, gibuti, djibuti, jibuti
Dominica: dominique
Dominican Republic: republique dominicaine, republica dominicana, repubblica dominicana, dominicaanse republiek
Ecuador: equateur, equador
Egypt: agypten, egypte, egipto, egitto, egito
El Salvador: salvador
Equatorial Guinea: aquatorialguinea, guinea ecuatorial, guinea equatoriale, equatoriaal guinea, guine equatorial
Eritrea: erythree, eritreia
Estonia: estland, estonie
Ethiopia: athiopien, ethiopie, etiopia
Faroe Islands: faroer, iles feroe, islas feroe, isole faer oer, faeroer, ilhas faroe
Federated States of Micronesia: micronesia, mikronesien, micronesie
Fiji: fidschi, fidji, fiyi, figi
Finland: finnland, finlande, finlandia
France: frankreich, francia, frankrijk, franca
French Guiana: franzosisch guayana, guyane francaise, guayana francesa, guyana francese, frans guyana, guiana francesa
French Polynesia: franzosisch polynesien, polynesie francaise, polinesia francesa, polinesia francese, frans polynesie
Gabon: gabun, gabao
Gambia: gambie
Georgia: georgien, georgie
Germany: deutschland, allemagne, alemania, germania, duitsland, alemanha
Ghana: gana
Greece: griechenland, grece, grecia, griekenland
Greenland: gronland, groenland, groenlandia, gronelandia
Grenada: grenade, granada
Guadeloupe: guadalupe, guadalupa
Guam: guame
Guernsey: guernesey
Guinea-Bissau: guinee bissau, guinea bisau, guine bissau
Guinea: guinee, guine
Guyana: guiana
Hong Kong: sonderverwaltungsregion hongkong
Hungary: ungarn, hongrie, hungria, ungheria, hongarije
Iceland: island, islande, islandia, islanda, ijsland
India: indien, inde
Indonesia: indonesien, indonesie
Iraq: irak, iraque
Ireland: irland, irlande, irlanda, ierland
Islamic Republic of Iran: iran, ira, irao
Isle of Man: ile de man, isla de man, isola di man, ilha de man
Israel: israele
Italy: italien, italie, italia
Jamaica: jamaika, jamaique, giamaica
Japan: japon, giappone, japao
Jordan: jordanien, jordanie, jordania, giordania
Kazakhstan: kasachstan, kazajistan, kazakistan, kazachstan, cazaquistao
Kenya: kenia, quenia
Kiribati: quiribati
Kuwait: koweit, koeweit
Kyrgyzstan: kirgisistan, kirghizstan, kirguistan, kirghizistan, kirgizie, quirguistao
Lao People's Democratic Republic: laos
Latvia: lettland, lettonie, letonia, lettonia, letland
Lebanon: libanon, liban, libano
Lesotho: lesoto
Libyan Arab Jamahiriya: libya, libyen, libye, libia, libie
Liechtenstein: listenstaine
Lithuania: litauen, lituanie, lituania, litouwen
Luxembourg: luxemburg, luxemburgo, lussemburgo
Macao: macao sar china, sonderverwaltungsregion macau, ras di macao
Macedonia: north macedonia, nordmazedonien, macedoine du nord, macedonia del nord, noord macedonie, macedonia do norte
Madagascar: madagaskar
Malawi: malaui
Malaysia: malaisie, malasia, maleisie
Maldives: malediven, maldivas, maldive, maldiven
Malta: malte
Marshall Islands: marshallinseln, iles marshall, islas marshall, isole marshall, marshalleilanden, ilhas marshall
Martinique: martinica
Mauritania: mauretanien, mauritanie
Mauritius: maurice, mauricio, mauricia
Mayotte: maiote
Mexico: mexiko, mexique, messico
Mongolia: mongolei, mongolie
Montserrat: monserrate
Morocco: marokko, maroc, marruecos, marocco, marrocos
Mozambique: mosambik, mozambico, mocambique
Myanmar: myanmar burma, myanmar birmanie, myanmar birmania, myanmar birma, mianmar birmania
Namibia: namibie
Netherlands: niederlande, pays bas, paises bajos, paesi bassi, nederland, paises baixos, holland
New Caledonia: neukaledonien, nouvelle caledonie, nueva caledonia, nuova caledonia, nieuw caledonie, nova caledonia
New Zealand: neuseeland, nouvelle zelande, nueva zelanda, nuova zelanda, nieuw zeeland, nova zelandia
Norway: norwegen, norvege, noruega, norvegia, noorwegen
Oman: oma
Pakistan: paquistao
Palau: palaos
Palestinian Territory: palestinian territories, territorios palestinos, territori palestinesi, palestijnse gebieden
Papua New Guinea: papua neuguinea, papua nueva guinea, papua nuova guinea, papoea nieuw guinea, papua nova guine
Paraguay: paraguai
Peru: perou
Philippines: philippinen, filipinas, filippine, filipijnen
Poland: polen, pologne, polonia
Portugal: portogallo
Puerto Rico: porto rico, portorico
Qatar: katar, catar
Republic of Korea: south korea, sudkorea, coree du sud, corea del sur, corea del sud, zuid korea, coreia do sul
Republic of Moldova: moldova, republik moldau, moldavie, moldavia
Reunion: la reunion, riunione, reuniao
Romania: rumanien, roumanie, rumania, roemenie, romenia
Russian Federation: russia, russland, russie, rusia, rusland
Rwanda: ruanda
Saint Eustatius and Saba Bonaire: pays bas caribeens, caribe neerlandes, caraibi olandesi, caribisch nederland
Saint Helena: st helena, sainte helene, santa elena, sant elena, sint helena, santa helena
Saint Kitts and Nevis: st kitts nevis
Saint Lucia: st lucia, sainte lucie, santa lucia
Saint Vincent and the Grenadines: st vincent grenadines
San Marino: saint marin, sao marinho
Sao Tome and Principe: sao tome principe
Saudi Arabia: saudi arabien, arabie saoudite, arabia saudi, arabia saudita, saoedi arabie
Serbia: serbien, serbie, servie, servia
Seychelles: seychellen, seicheles
Sierra Leone: sierra leona, serra leoa
Singapore: singapur, singapour, singapura
Slovakia: slowakei, slovaquie, eslovaquia, slovacchia, slowakije
Slovenia: slowenien, slovenie, eslovenia
Solomon Islands: salomonen, iles salomon, islas salomon, isole salomone, salomonseilanden, ilhas salomao
Somalia: somalie
South Africa: sudafrika, afrique du sud, sudafrica, zuid afrika, africa do sul
South Sudan: sudsudan, soudan du sud, sudan del sur, sud sudan, zuid soedan, sudao do sul
Spain: spanien, espagne, espana, spagna, spanje, espanha
Sri Lanka: sri lanca
Sudan: soudan, soedan, sudao
Suriname: surinam
Swaziland: eswatini, esuatini, essuatini
Sweden: schweden, suede, suecia, svezia, zweden
Switzerland: schweiz, suisse, suiza, svizzera, zwitserland, suica
Syrian Arab Republic: syria, syrien, syrie, siria
Tajikistan: tadschikistan, tadjikistan, tayikistan, tagikistan, tadzjikistan, tadjiquistao, tajiquistao
Thailand: thailande, tailandia, thailandia
The Democratic Republic of the Congo: congo kinshasa, kongo kinshasa
Timor-Leste: timor oriental, timor est, oost timor
Tokelau: toquelau
Trinidad and Tobago: trinidad tobago, trinite et tobago, trinidad y tobago, trinidad e tobago, trindade e tobago
Tunisia: tunesien, tunisie, tunez, tunesie
Turkey: turkiye, turkei, turquie, turquia, turchia, turkije
Turkmenistan: turcomenistao, turquemenistao
U.S. Virgin Islands: isole vergini americane, amerikaanse maagdeneilanden, ilhas virgens americanas
Uganda: ouganda, oeganda
Ukraine: ucrania, ucraina, oekraine
United Arab Emirates: emirats arabes unis, emiratos arabes unidos, emirati arabi uniti, emirados arabes unidos
United Kingdom: royaume uni, reino unido, regno unito, verenigd koninkrijk, uk, grossbritannien, great britain
United Republic of Tanzania: tanzania, tansania, tanzanie
United States: vereinigte staaten, etats unis, estados unidos, stati uniti, verenigde staten, usa
Uruguay: uruguai
Uzbekistan: usbekistan, ouzbekistan, oezbekistan, uzbequistao, usbequistao
Vietnam: viet nam, vietna, vietname
Wallis and Futuna: wallis futuna, wallis et futuna, wallis y futuna, wallis e futuna, wallis en futuna
Western Sahara: westsahara, sahara occidental, sahara occidentale, westelijke sahara, saara ocidental, sara ocidental
Yemen: jemen, iemen
Zambia: sambia, zambie
Zimbabwe: simbabwe, zimbabue
"""
_TOWNS_AND_REGIONS = """\
Athens: athen, athenes, atenas, atene, athene
Brussels: brussel, bruxelles, bruselas, bruxelas
Copenhagen: kopenhagen, copenhague, copenaghen, copenhaga, kobenhavn
Florence: florenz, florencia, firenze, florenca
Genève: geneva, genf, ginebra, ginevra, genebra
Köln: cologne, colonia, keulen, koeln
Lisbon: lissabon, lisbonne, lisboa, lisbona
London: londres, londra, londen
Milan: mailand, milano, milaan, milao
Munich: munchen, muenchen, munique, monaco di baviera
Naples: neapel, napoles, napoli, napels
Paris: parigi, parijs
Prague: prag, praga, praag, praha
Rome: rom, roma
Sevilla: seville, siviglia, sevilha
The Hague: den haag, la haye, la haya, haia
Turin: torino, turijn, turim
Venice: venedig, venise, venecia, venezia, venetie, veneza
Vienna: wien, vienne, viena, wenen
Warsaw: warschau, varsovie, varsovia, varsavia, warszawa
Andalusia: andalusien, andalousie, andalucia, andalusie, andaluzia
Bavaria: bayern, baviere, baviera, beieren
Brittany: bretagne, bretana, bretagna, bretanha
Catalonia: katalonien, catalogne, cataluna, catalunya, catalogna, catalonie, catalunha
Corsica: korsika, corse, corcega, corsega
Crete: kreta, creta
England: angleterre, inglaterra, inghilterra, engeland
Normandy: normandie, normandia
Sardinia: sardinien, sardaigne, cerdena, sardegna, sardinie, sardenha
Scotland: schottland, ecosse, escocia, scozia, schotland
Sicily: sizilien, sicile, sicilia, sicilie
Tuscany: toskana, toscane, toscana
Tyrol: tirol, tirolo
"""


def other_names() -> dict[str, list[str]]:
    """By the name that `engine.readers.geocoding` gives."""
    lines = (line.partition(": ") for line in (_COUNTRIES + _TOWNS_AND_REGIONS).splitlines())
    return {name: others.split(", ") for name, _, others in lines}
