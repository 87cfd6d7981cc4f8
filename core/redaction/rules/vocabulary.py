"""The words of which software's names are made. People choose other words for passwords.

They are the commonest in the source of about 400 open-source packages and in package names.
"""

_ENDINGS = ("s", "es", "ed", "d", "ing", "er", "r", "ly")
_SHORTEST_STEM = 4

_TEXT = """
abc ability able abort about above abs absolute abspath abstract acc accept acceptable access
accessible according account acquire across act action activate active activity acts actual adapted
adapter add added adding addition additional addon addr address adds adjust adk admin ads advanced
aeat affect after again against age agent agentic aggregator agreement ahead aio aiobotocore airflow
alert algorithm alias alive all alloc allow almost alone along alpha already also alt alter
alternate alternative although always amazon ament among amount analysis analytic analyzer and
android angular animated animation annotated annotation annotator another ansible answer anthropic
any anymore anyone anything anyway anywhere apache api apis apollo app appear append apple
applicable application applied applies apply approach appropriate apps apt arbitrary arch archive
are area aren arg argparse args argument argv arm around arr array art article ascii ask asked asr
assert assertion asset assign assignment assistant associated assume ast async atlas atomic attach
attachment attacks attempt attendance attention attr attribute audio audit auditor auth author
authority auto autocomplete automatic automation available avatar avoid await aware away awesome aws
azure babel back backend background backport backslash backup backward bad badge bail bank banner
bar barcode base baseline basename bash basic basically batch baz because become bedrock been before
begin beginning behaves behavior behaviour behind being belong below bench benchmark best beta
better between beyond big bigquery billing bin binary bind binomial bit bits blank ble blob block
blog blue board body boilerplate bold bom book bool boolean bootstrap boston bot both bound box bpo
brackets brain branch brand break bridge broken broker browser bucket budget buf buffer bug bugs
build built builtin bulk bundle bus business but button bypass byte bytearray cache caching calc
calculate calculation calculator calendar call callable callback camera can canary cancel cancelled
candidate cannot canonical canvas captcha capture card care careful carousel carrier cart carte case
cash cast catalog catalyst catch category caught cause causing cdk cdktf celery cell center cert
certain certificate cgi chain challenge change changelog changing channel char character charset
chart chat chatbot chdir check checkbox checkout checkpoint child children chmod choice choose
chosen chr chrome chunk circular claim class classifier classmethod claude clean cleanup clear cli
click clickhouse client clone close closing cloud cloudflare cloudfront cls cluster cmake cmd cmp
cms code codegen codex coding coerce cognito coin collect collection collector colon color column
com combination combine come coming comma command comment commerce commission commit common
community comp compact company compare comparing comparison compat compatible compilation compile
complete complex compliance compliant component compose compress compression compressor compute
concat concurrent condition conditional conf config configurator configure conflict conn connect
connection connector consider consist consistent console const constant construct constructor
consume contact contain content context contextlib continue contract contrib contribute contributing
control controller convenience convenient conversion convert cookie copied copies copilot copy
copyright core correct correspond cosmos cost could couldn count country coupon course cover
coverage cpp cpu cpython crash crawler create creating creation creator credentials credit crm cron
cross crud crypto css csv ctx cuda currency current cursor custom cwd cycle cygwin dark darwin dash
dashboard data database databricks dataclass datadog dataset datastore date datepicker datetime day
days dbt deal debian debug debugger debugging dec decide decimal declared decode decoding decorator
deep deepseek def default defer deferred define defining definition del delay delete deleting
delimiter delitem delivery delta demo denied dep department depend dependencies dependency dependent
deploy deployment deprecated deprecation deps depth deque derived desc describe describing
description descriptor design desired desktop dest destination destroy detail detect detection
detector determine determining dev develop development device devops devtools diagram dialog dict
dictionary did didn diff difference different difficult digest digit dir direct directive
directories directory dirname dirs disable discard discord discount discovery discussion disk
dispatch display dist distance distinguish distribute distribution distutils django dlp dms dnd dns
doc docker docs docstring doctor document docx does doesn doing dom domain don donation done
doporucovani dot dots dotted double down download drag drain draw drf drive drop dropdown dropped
dsl dst due dummy dump duplicate duration during dynamic dynamically dynamodb each earlier early
easier easily easy echo ecommerce ecs edge edi edit editor effect effort egg either elastic electron
elem element elif else email embed embedded embedding emit emitted emitter emoji employee empty
enable enc encode encoding encountered encryption end ended ending endpoint ends endswith energy
enforce engine engineering enhanced enough ensure enter enterprise entire entity entries entry enum
enumerable enumerate env environ environment eof epoch equal equality equipment equivalent err errno
error esc escape escaping eslint esm especially etc eth etl eval evaluate evaluation even event
eventually ever every everything evm exact example exc exceeded excel except exception exchange
exclude exclusive exe exec executable execute executing execution executor exist existence exit exp
expand expansion expect expense expensive experimental expired expires explain explicit explorer
expo export expose expr express expression ext extend extension external extra extract extractor
fabric face facebook fact factor factory fail failure fake fall fallback false family far fast
fastapi fastmcp fatal fatturapa feature feed feedback fetch few field fieldservice figure file
filename fileno filepath filesystem fill filter final finalize finance financial find fine finish
finite firebase firefox first fiscal fit fix fixed fixes fixing fixtures flag flash flask flat
flatten fleet flex float floor flow flush fmt fname focus folder follow font foo for force forecast
forever forge fork form format formatted formatter formatting forward found foundation four fragment
frame framework free freebsd freeze fresh friendly from front frontend frozen frozenset full
fullname fully func function functools further future gallery game garbage gate gateway gaussian gcc
gcp gemini gen genai general generate generating generation generator generic geo get getattr getcwd
getitem gets getter getting getvalue gid git github gitlab give given glob global gmail gnu goes
going good google got governance gpt gpu gradient grammar granted graph graphql greater green grid
group grpc gtk guaranteed guard guess gui guide gym gzip hack had hand handle handling happen hard
harness has hasattr hash hashlib hasn have haven having haystack head headless health hello
helloworld help helpdesk helpful hence here hereby hermes hex hidden hide high highest highlight
hint history hit hive hold holidays home hook hope host hostname hot hotel hour how however href
html http hub human iam icon idea ident identical identifier identifies identify identity idle ids
idx ietf ignore ignoring illegal image img immediately immutable impl implement implicit implied
import important importlib impossible improve inc include including inclusion inclusive incoming
incomplete incorrect increase increment indent index indicate indicating indicator individual
inference infinite infinity info information infra ing inherit init initial initialize inject inline
inner input insensitive insert inside insights inspect inspector install installation instance
instanceof instantiate instead int integer integration integrity intelligence intended interface
internal interpret interval intl into intrastat introduced invalid inventory inverse invocation
invoice invoicing invoke invoking ios iot isdigit isdir isfile isinstance isn iso issubclass issue
istanbul item iter iterable iterate iterating iteration iterator itertools its itself january java
javascript jazzy jest jira job jobs join journal jquery json jsx junit junk jupyter jupyterlab just
jwt kafka keep kept kernel key keyboard keycloak keys keyword kilted kind kinesis kit know knowledge
known kubernetes kwargs kwds lab label labs lambda lang langchain langgraph language large last late
latest latex latin latter launcher layer layout lazy ldap lead leaflet leak learn least leave
leaving ledger left legacy legal len length lens less let lets letter level lib libraries library
libs license life lifetime light like limit line linear lineno link linkedin lint linux list listdir
listen lite literal little live llama llm llms load local locale localhost located location lock log
logged logger logging logic logical login logistics logs long longest look lookup loop lost lot low
lower lowercase lru lstat lstrip mac machine macos made magic mail main maintain maintainers
maintenance major make making malformed man manage management manifest manual many map mapper
mapping maps margin mark markdown market marketplace mask mass master match material math matrix
matter max maximum maxsize may maybe mcp mdx mean meaningful meant mechanism media medical member
membership memo memory memoryview mentioned menu merge mermaid mesh mess message messaging messenger
met meta metaclass metadata meth method metrics mgmt mgmtsystem microsoft middle middleware might
migrate migration mime min mini minify minimal minimum minipass minor minus minute mirror mis
mismatch missing mistake mixin mjs mkdir mobile mocha mock mod modal mode model modern modified
modify module mongo mongodb monitor month more most move mozilla mqtt mrp msg mssql msvc much multi
multipart multiple music musl must mutable mutually mysql name namespace naming native nav
navigation near necessarily necessary need negative neither nested net network never new newer
newline newly news next nexus nice nightly nlp node nodejs non none noop noqa nor normal normalize
normpath not notation note notebook nothing notice notification notifier notify notion now npm
npmcli npmjs null num number numeric oauth obj object observer obsidian obtain oca occur occurred
occurrence oci ocr octet odd odoo off office official offline offset often oidc old older ollama
omit omitted once one ones online only onnx onto opcua open openai openapi openssl operating
operation operator opposed opposite ops opt optimization optimize option optional opts oracle
orchestrator ord order orderpoint org organizer orig origin original orm oss otel other otherwise
otp our ourselves out output outside over overall overflow overhead overlay overridden override
overriding overwrite overwritten own owner pack package packaging pad padded padding page pagination
pair pandas panel paper parallel param parameter parent parse parsing part partial particular
partition partner party pass password past patch path pathname pattern pause pay payload payment
payroll pdf peek peer pem pending people per perf perform performance period permission permit
permitted persist person personal phase phone photo php pick pid pieces pip pipe pipeline pixel pkg
place placeholder plain plan plane planner platform player playwright please plone plot plugin plus
png poetry point policy poll polyfill polygon pool pop popen populate popup port portal portion
portlet pos position positive posix possible possibly post postgres postgresql potential pow power
practice pragma pre precedence preceding predicate prediction predictor prefer preference preferred
prefix prepare prepend preprocessor presence present preserve preserving preset prettier pretty prev
prevent preview previous price pricelist pricing primary prime primitives print printable prior
priority prisma privacy private pro prob probability probably problem proc proceed process processor
procurement prod produce product production profile prog program progress proj project prometheus
promise prompt prop properties property protect proto protocol prototype provide providing proxies
proxy pseudo public publish pubsub pull pulumi purchase pure purpose push put putting pydantic pypi
pytest python pytorch qrcode qty quality quant quantity quantum queries query question queue quick
quiet quite quote qweb rabbitmq race radio rag raise raising random range rare rate rather rating
raw ray rdf reach react read readable readdir readline readonly ready real realpath realtime reason
rebuild recaptcha receipt receive receiving recent recipe recognition recognized recommend reconcile
record recurse recursion recursive recv red redirect redirection redis redshift reduce redux ref
refer reference reflect refresh reg regardless regex regexp region register registration registry
regression regular reject rel related relative relay release relevant reliable relies rely remain
remainder remark remember remote removal remove removing rename render repair repeat replace
replacement replacing reply repo report repository repr represent req request require requirement
requiring res research reserved reset resize resolution resolve resource resp respect respond
response responsible responsive rest restore restrict restriction result resume ret retain retries
retrieve retry return reuse rev reverse review rewrite rfc rfind rich right risk rma robot role root
rosidl round route routing row rpc rsa rss rstrip rule run runner running runs runtime rust safe
safety sagemaker sale salesforce same sample sandbox sanitize sans sass satisfied satisfy save
saving say says scaffold scalar scale scan scanner scenarios schedule schema scheme science scope
score scraper screen screenshot script scroll sdk search sec second secondary secret section secure
security see seek seem seen segment segmentation select selection selector selenium self semantic
semver send sense sensitive sensor sent sentinel sentry seo sep separate separator seq sequence
serial serialize series serve serverless service session set setattr setdefault setitem sets setter
setting setup setuptools several sha shall shallow shape share sheet shell shield shift shim
shipping shop shopfloor shopify shopinvader short shortcut should shouldn show shown shutdown shutil
side sig sign signal signature significant silent sim similar simple simplified simplify simply
simulation simulator since single site sitemap sitter situation size skeleton skill skip skipped
skipping slack slash slice slider slightly slots slow small smart sms snapshot snippet snowflake sns
social sock socket software solution solver some someone something sometimes somewhere soon sort
sortable source spa space span spark sparql spawn spec special specialized specific specifically
specified specifier specifies specify speech speed sphinx splice split splitlines splitter splitting
sql sqlalchemy sqlite sqs square src sse ssh ssi ssl ssm sso ssr stable stack stacklevel stage
standalone standard star start startswith startup stat state statement static status stderr stdin
stdout step sticky still stock stop storage store storing str strategy stream streamlit strict
string stringify strip stripe stripped strong struct structure stt stub studio stuff style sub
subclass subject submit subprocess subscription subsequent subset substring succeed success
successful such sufficient suffix suitable suite sum summary super supplied supplier supplierinfo
supply support supposed suppress sure surrogate survey svelte svg swagger switch symbol symbolic
symlink sync synchronous syntax sys system tab table tabs tag tags tail tailwind take taken taking
tap tar target task tax team tech technically technology telegram telemetry tell temp tempfile
template temporary term terminal terminate test text than thanks that the their them theme
themselves then there therefore these they thing think third this those though thread three
threshold through throw thrown thus tick ticket tier tile time timeline timeout timesheet timestamp
timezone title tls tmp toast toc todo together toggle token tokenize too tool toolbar toolbox
toolkit tooltip top torch total trace traceback track trade trading trailing trainer training
transaction transcript transfer transform transient transition translate translation translator
transport travis treat tree tried tries trigger trim true truncate trust try trying tts tui tuple
turn tutorial twice twitter two txt type typeof typescript typical typing ubl ubuntu uid uint unable
unavailable unchanged undefined under underlying underscore understand unexpected unicode union
unique unit universal unix unknown unless unlike unlink unnecessary unofficial unpack unsafe unset
unshift unsigned unsupported until unused uom update updating upgrade upgrading upload upon upper
upstream uri url urlencode urllib urlparse urls usable usage use used useful user username uses
using usr usually utf util utilities utility val valid validate validating validation validator
value var variable variant various vars vary vat vault vector vehicle vendor ver verbatim verbose
verification verified verifier verifies verify version vertical very via video view virtual
visibility visible vision visit visual visualizer vite viz voice void vscode vue wait walk wallet
want warehouse warn warranty was wasm wasn watch way ways weak weakref weather web webhook webpack
website websocket webui weight weird well were what whatever whatsapp wheel when whenever where
whether which while whisper white whitespace who whole whose why wide widget width wiki wikipedia
wildcard will win window wish with within without wix wizard won word wordpress work workaround
workflow workspace world would wrap wrapped wrapper wrapping writable write writing written wrong
www xaml xff xlsx xml xxx yaml yandex year yes yet yield yml you your youtube zero zip zlib zoom
"""
# Algorithms and products, whose names often end in a number.
_NUMBERED = """
argon aria blake blowfish brainpool camellia chacha cifar curve densenet gemma imagenet keccak llama
mariadb mistral murmur nistp pkcs poly prime qwen resnet ripemd salsa secp shake sigma xsalsa
"""
_WORDS = frozenset(f"{_TEXT} {_NUMBERED}".split())


def is_software_word(word: str) -> bool:
    word = word.lower()
    if word in _WORDS or f"{word}s" in _WORDS:
        return True
    stems = (word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending))
    return any(len(stem) >= _SHORTEST_STEM and stem in _WORDS for stem in stems)
