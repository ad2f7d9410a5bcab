"""Word lists that show whether a name is a person, an organisation or a place. The lists are model-written."""

from desktop_miner.engine.text.word_lists import word_list

TITLES = word_list(
    "Mr Mrs Ms Miss Mx Dr Doctor Prof Professor Sir Dame Lord Lady Rev Reverend Rabbi Imam Judge Justice Senator Sen "
    "Rep Congressman Congresswoman Governor Gov Mayor President Chancellor Minister Secretary Ambassador Captain Capt "
    "Colonel Col Gen Lt Sgt Admiral Bishop Pope Chairman Councillor Herr Herrn Frau Monsieur Madame Mme Mlle Señor "
    "Señora Sra Signor Signora Dott Dhr Mevr"
)

ROLES = word_list(
    "adviser advisor analyst architect boss ceo cfo chair chairman chairwoman chief coach co-founder consultant coo "
    "coordinator correspondent counsel cto curator dean director economist editor engineer executive fellow founder "
    "governor head leader lecturer manager member minister officer owner partner president principal professor "
    "researcher scientist secretary solicitor spokesman spokesperson spokeswoman student treasurer"
)

OFFICERS = word_list("analyst boss ceo cfo chairman cto employee executive founder manager spokesman spokeswoman")

PERSON_NOUNS = word_list(
    "actor actress artist aunt author brother captain colleague cousin daughter father friend husband midfielder "
    "mother musician neighbor neighbour player singer sister son striker teacher uncle wife writer"
)

KINDS_OF_ORGANISATION = word_list(
    "agency airline band bank broadcaster carmaker chain charity club company employer firm giant group insurer "
    "label lender maker manufacturer newspaper operator provider publisher retailer start-up startup studio "
    "subsidiary supplier"
)

COMPANY_FORMS = word_list("Inc Ltd Limited LLC LLP PLC Plc plc Corp Co GmbH AG KG SA SAS SARL SpA BV NV AB Oy Pty")

ORGANISATION_WORDS = word_list(
    "Academy Administration Agency Airlines Airways Alliance Army Assembly Associates Association Authority Bank "
    "Board Bureau Center Centre Church Clinic Club College Commission Committee Communications Company Congress "
    "Consortium Consulting Corporation Council Court Department Dept Division Electronics Enterprises Faculty "
    "Federation Foundation Fund Group Holdings Hospital Industries Institute Institution Insurance Lab Laboratories "
    "Laboratory Labs League Ministry Motors Museum Navy Office Orchestra Organisation Organization Parliament "
    "Partners Party Police Press School Senate Services Society Solicitors Studios Technologies Trust Union "
    "University Univ Universität Université Universidad Università Universiteit Institut Hochschule Verein Sparkasse "
    "Bros Brothers Capital Exchange Forum Gazette Herald Instruments Media News Pharmaceuticals Records Software "
    "Telecom Telegraph Times Tribune United Utilities Ventures"
)

PLACE_WORDS = word_list(
    "Airport Auditorium Avenue Bay Beach Boulevard Bridge Building Canal Castle City Coast County Desert District "
    "Gulf Hall Harbor Harbour Hills Hotel Island Islands Lake Lane Mountains Ocean Palace Park Peninsula Province "
    "River Road Sea Square Stadium Station Street Theater Theatre Tower Valley "
    "Creek Forest Heights Mountain Oblast Pass Region Springs Village"
)

PLACE_PREFIXES = word_list("Cape Fort Gulf Isle Lake Las Los Mount Mt Port River San Santa São")

ORGANISATIONS = word_list(
    "ACM Adobe Airbus Allianz Amazon AMD Apple AT&T Barclays BBC BMW Boeing Bosch BP BT CERN CIA Cisco Citigroup CNN "
    "Coca-Cola DARPA Dell DHL Disney eBay EU European_Union Exxon Facebook FBI FDA Federal_Reserve FedEx FIFA "
    "General_Electric Goldman_Sachs Google Harvard Hewlett-Packard Honda HMRC HP HSBC IBM IEEE IKEA IMF Intel IRS "
    "Lufthansa Mastercard Microsoft MIT Motorola NASA NATO Nato Nestlé Netflix NHS Nintendo Nissan Nokia NSF Nvidia "
    "OECD OPEC Oracle PayPal Pentagon Pfizer Philips Red_Cross Reuters Samsung SAP Siemens Sony Stanford "
    "Sun_Microsystems Tesco Toshiba Toyota UN UNESCO UNICEF United_Nations Vodafone Volkswagen Walmart White_House "
    "WTO Xerox Yahoo Yale"
)

REGIONS = word_list(
    "Africa America Antarctica Asia Australia Europe Latin_America Middle_East North_America South_America "
    "Afghanistan Albania Algeria Andorra Angola Argentina Armenia Austria Azerbaijan Bahamas Bahrain Bangladesh "
    "Barbados Belarus Belgium Belize Benin Bhutan Bolivia Bosnia Botswana Brazil Britain Brunei Bulgaria Burkina_Faso "
    "Burma Burundi Cambodia Cameroon Canada Chile China Colombia Congo Costa_Rica Croatia Cuba Cyprus Czechia "
    "Czech_Republic Denmark Djibouti Dominican_Republic Ecuador Egypt El_Salvador England Eritrea Estonia Ethiopia "
    "Fiji Finland France Gabon Gambia Georgia Germany Ghana Great_Britain Greece Greenland Guatemala Guinea Guyana "
    "Haiti Holland Honduras Hungary Iceland India Indonesia Iran Iraq Ireland Israel Italy Ivory_Coast Jamaica Japan "
    "Jordan Kazakhstan Kenya Korea Kosovo Kuwait Kyrgyzstan Laos Latvia Lebanon Lesotho Liberia Libya Liechtenstein "
    "Lithuania Luxembourg Madagascar Malawi Malaysia Maldives Mali Malta Mauritania Mauritius Mexico Moldova Monaco "
    "Mongolia Montenegro Morocco Mozambique Myanmar Namibia Nepal Netherlands New_Zealand Nicaragua Niger Nigeria "
    "North_Korea North_Macedonia Northern_Ireland Norway Oman Pakistan Palestine Panama Papua_New_Guinea Paraguay "
    "Peru Philippines Poland Portugal Puerto_Rico Qatar Romania Russia Rwanda Saudi_Arabia Scotland Senegal Serbia "
    "Sierra_Leone Singapore Slovakia Slovenia Somalia South_Africa South_Korea Soviet_Union Spain Sri_Lanka Sudan "
    "Suriname Sweden Switzerland Syria Taiwan Tajikistan Tanzania Thailand Togo Trinidad Tunisia Turkey Turkmenistan "
    "Uganda UK U.K Ukraine United_Arab_Emirates United_Kingdom United_States United_States_of_America Uruguay US U.S "
    "USA U.S.A Uzbekistan Venezuela Vietnam Wales Yemen Zambia Zimbabwe Deutschland Österreich Schweiz España Italia "
    "Nederland Brasil Alabama Alaska Arizona Arkansas California Colorado Connecticut Delaware Florida Hawaii Idaho "
    "Illinois Indiana Iowa Kansas Kentucky Louisiana Maine Maryland Massachusetts Michigan Minnesota Mississippi "
    "Missouri Montana Nebraska Nevada New_Hampshire New_Jersey New_Mexico New_York North_Carolina North_Dakota Ohio "
    "Oklahoma Oregon Pennsylvania Rhode_Island South_Carolina South_Dakota Tennessee Texas Utah Vermont Virginia "
    "Washington West_Virginia Wisconsin Wyoming Alberta British_Columbia Ontario Quebec Queensland New_South_Wales "
    "Bavaria Catalonia Cornwall Devon Essex Surrey Sussex Yorkshire Scandinavia Siberia Sicily Tuscany"
)

CITIES = word_list(
    "Aberdeen Abu_Dhabi Accra Addis_Ababa Adelaide Algiers Amman Amsterdam Ankara Ann_Arbor Antwerp Athens Atlanta "
    "Auckland Austin Baghdad Baltimore Bangalore Bangkok Barcelona Basel Beijing Beirut Belfast Belgrade Berkeley "
    "Berlin Bern Birmingham Bogotá Bologna Bonn Bordeaux Boston Bratislava Bremen Brighton Brisbane Bristol Brooklyn "
    "Brussels Bucharest Budapest Buenos_Aires Cairo Calgary Cambridge Canberra Caracas Cardiff Casablanca Chennai "
    "Chicago Cincinnati Cleveland Cologne Copenhagen Coventry Dakar Dallas Damascus Delhi Denver Detroit Dhaka Doha "
    "Dortmund Dresden Dubai Dublin Düsseldorf Edinburgh Florence Frankfurt Geneva Glasgow Gothenburg Graz Guangzhou "
    "Hamburg Hannover Hanoi Havana Heidelberg Helsinki Hollywood Hong_Kong Honolulu Houston Indianapolis Islamabad "
    "Istanbul Jakarta Jerusalem Johannesburg Kabul Karachi Kiev Kolkata Kraków Kuala_Lumpur Kyiv Kyoto Köln Lagos "
    "Lausanne Leeds Leicester Leipzig Lille Lima Lisbon Liverpool Ljubljana London Lyon Madrid Manchester Manhattan "
    "Manila Marseille Melbourne Memphis Miami Milan Milwaukee Minneapolis Minsk Montevideo Montreal Moscow "
    "Mountain_View Mumbai Munich München Nairobi Naples Nashville New_Delhi New_Orleans Newcastle Nottingham Oakland "
    "Orlando Osaka Oslo Ottawa Oxford Palo_Alto Paris Perth Philadelphia Phoenix Pittsburgh Portland Porto Prague "
    "Princeton Redmond Reykjavik Riga Rio_de_Janeiro Riyadh Rome Rotterdam Sacramento Salzburg Santiago Sarajevo "
    "Seattle Seoul Seville Shanghai Sheffield Shenzhen Southampton St_Louis St_Petersburg Stockholm Strasbourg "
    "Stuttgart Sydney Taipei Tallinn Tehran Tel_Aviv Tokyo Toronto Toulouse Tunis Turin Utrecht Valencia Vancouver "
    "Venice Vienna Vilnius Warsaw Wellington Wien Zagreb Zurich Zürich"
)

STATE_CODES = word_list(
    "AK AL AR AZ CA CO CT DC DE FL GA HI IA IL KS KY LA MA MD ME MI MN MO MS MT NC ND NE NH NJ NM NV NY OH PA RI SC "
    "SD TN TX UT VA VT WA WI WV WY"
)

GIVEN_NAMES = word_list(
    "Aaron Adam Adrian Ahmed Aisha Al Alan Albert Alex Alexander Alexandra Ali Alice Alison Allen Amanda Amy Ana "
    "Andrea Andreas Andrew Andy Angela Ann Anna Anne Anthony Antonio Arthur Barbara Barry Ben Benjamin Bernard Beth "
    "Betty Bill Billy Bob Bobby Brad Brenda Brian Bruce Carl Carlos Carol Caroline Catherine Charles Charlie "
    "Charlotte Chris Christian Christina Christine Christopher Chuck Claire Claude Claudia Colin Craig Dale Dan "
    "Daniel Danny Dave David Dawn Deborah Dennis Derek Diana Diane Dick Don Donald Donna Doug Douglas Ed Eddie Edward "
    "Elena Elizabeth Ellen Emily Emma Eric Erik Eugene Eva Fatima Fiona Francis Frank Fred Frederick Gabriel Gary "
    "Gene Geoff Geoffrey George Gerald Giovanni Glenn Gordon Grace Graham Greg Gregory Guy Hannah Hans Harold Harry "
    "Heather Helen Henry Herbert Hiroshi Holly Howard Hugh Ian Isabel Ivan Jack Jacob Jacques James Jamie Jan Jane "
    "Janet Jason Jay Jean Jeff Jeffrey Jennifer Jenny Jeremy Jerry Jessica Jill Jim Jimmy Joan Joe Joel John Jon "
    "Jonathan Jorge Jose José Joseph Josh Joshua Joyce Juan Judith Judy Julia Julian Julie Justin Jürgen Karen Karl "
    "Kate Katherine Kathleen Kathy Keith Kelly Ken Kenneth Kevin Kim Klaus Kurt Larry Laura Lawrence Lee Leo Leonard "
    "Leslie Linda Lisa Liz Louis Louise Lucy Luis Luke Lynn Manuel Marc Marco Margaret Maria Marie Mario Mark Martha "
    "Martin Mary Matt Matthew Melissa Michael Michel Michelle Mike Mohamed Mohammed Monica Muhammad Nancy Natalie "
    "Nathan Neil Nicholas Nick Nicole Nigel Norman Olga Oliver Olivia Omar Pablo Pamela Pat Patricia Patrick Paul "
    "Paula Pedro Pete Peter Phil Philip Pierre Priya Rachel Raj Ralph Randy Ray Raymond Rebecca Richard Rick Rob "
    "Robert Robin Roger Ron Ronald Rose Roy Russell Ruth Ryan Sally Sam Samuel Sandra Sara Sarah Scott Sean Sharon "
    "Simon Sophie Stanley Stefan Stephanie Stephen Steve Steven Stuart Sue Susan Ted Terry Thomas Tim Timothy Todd "
    "Tom Tony Victor Victoria Vincent Vladimir Walter Wayne Wei Wendy William Wolfgang"
)
