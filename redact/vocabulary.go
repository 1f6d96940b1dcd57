package redact

// weakPasswords are secrets wherever a password is expected, though they read as words.
const weakPasswords words = `changeme changeit letmein qwerty qwertyuiop asdfgh asdfghjkl iloveyou swordfish opensesame
	admin root toor guest postgres monkey dragon sunshine princess football baseball superman batman shadow
	welcome raspberry vagrant minioadmin supersecret topsecret mysecret mypassword secretpassword trustno
	secreto geheim azerty motdepasse`

// nonValues are the words that fill a secret's place when there is no secret.
const nonValues words = `true false yes no on off null nil none undefined empty unset required optional n/a na
	todo tbd fixme auto enabled disabled include omit same-origin inherit write read hidden masked missing 0 1 -1`

const typeNames words = `str string bytes byte int uint bool boolean number float any object text varchar char
	unknown never void self this new await async func function fn lambda map struct interface var let const`

const fileEndings words = `.txt .json .yaml .yml .pem .key .env .p12 .pfx .jks .crt .gpg .enc .toml .ini .conf .cfg .xml
	.go .py .js .ts .tsx .jsx .rs .rb .java .md .sh .html .sql .csv .log .png .c .h`

const technicalTerms words = `sha1 sha2 sha3 sha5 md4 md5 argon2 pbkdf2 base3 base5 base6 utf8 utf1 oauth1 oauth2 aes1 aes2 rsa2 rsa4
	hs256 hs384 hs512 rs256 rs384 rs512 es256 es384 ed25519 x25519 x509 pkcs rfc iso8 int8 int16 int32 int64 uint float32
	float64 i18n k8s ipv4 ipv6 2fa 1password auth0 ec2 http1 http2 tls1 python2 python3 scramsha cve2 x86 amd64 arm64 fido2 wpa2 wpa3`

const units words = `s ms m h d y k kb mb gb x th st nd rd px bit bits byte bytes char chars character characters digit digits
	day days hour hours min mins minute minutes second seconds`

const functionWords words = `a an the and or but nor if then than that this these those it its is are was were be been am to of in
	on at by for from with without within into onto as so not no do does did has have had can could may might must shall should
	will would we you i he she they me us them my our your his her their there here where when what which who why how all any
	each both some more most less only just also too very still now again yet ever never always up down out over under via per
	after before until unless while because about like else etc e.g i.e one two other another same such instead mine yours ours theirs`

// commonWords describe or follow a secret in ordinary sentences. Words with wordEndings need no entry.
const commonWords words = `wrong right correct incorrect valid invalid weak strong long short blank plain plaintext
	cleartext clear safe unsafe secure insecure good bad fine ok okay great old new stale fresh set unset reset sent kept lost
	gone known unknown shown hidden given taken written stolen forgotten chosen broken read built found left held made put run
	done present absent public private secret sensitive random unique simple easy hard complex different similar default
	standard mandatory necessary ready live dead empty null first last next later today tomorrow yesterday below above
	elsewhere somewhere anywhere everywhere nowhere inside outside twice once enough better worse longer shorter stronger
	weaker large small big tiny huge full part flag option argument arg parameter param field value variable var env file path
	prompt input stdin form page screen box hash salt check policy rule length manager store vault keychain keyring header body
	query request response error mismatch failure expiry change login logout auth user username name email account password
	pass token key type format mode method support flow logic code test doc docs help use need work fail match contain take get
	see try make keep go come look provide specify enter supply require accept expect return override generate create update
	delete remove add rotate verify issue problem bug culprit cause reason case point thing example sample dummy fake mock
	temporary permanent constant bcrypt scrypt argon ascii unicode json hex binary numeric alphanumeric lowercase uppercase
	opaque garbage blocker setup meter button label link message section client server host port database config configuration
	command line list data id source target src dst back away anyway used maybe recovery strength autofill autocomplete entry
	history age criteria confirm toggle widget dialog modal view component util helper handler service controller validator
	checker generator parser reuse sync share leak breach hint lookup storage security feature module class model column table
	endpoint route api ui text string attempt retry grant redundant relevant irrelevant important significant compliant
	overkill separate duplicate accurate adequate appropriate obsolete legacy static dynamic automatic generic specific basic
	deterministic problematic global local remote internal external manual trivial normal usual unusual special crucial
	essential vital final initial original actual real literal raw bare naked intact exact explicit implicit strict lax loose
	tight solid robust flaky buggy tricky messy risky ugly funky junk rubbish bogus nonsense weird odd strange slow fast quick
	cheap free open close shut stuck locked idle alive due overdue subject prone aware sure certain uncertain unclear common
	rare regular familiar alike equal extra spare worth awful poor perfect best worst least whatever whichever something
	nothing anything everything someone nobody sensible thrown drawn hung split cut spent meant bound rebuilt rewritten
	overwritten overridden undone unread ahead behind apart aside together already almost anymore afterwards beforehand inline
	offline online upstream downstream tenant team project cluster region environment session device browser frontend backend
	expire refresh renew revoke regenerate validate migrate refactor rename replace fix review investigate implement encrypt
	decrypt encode decode escape trim mask hide show display reveal print log save load fetch send submit copy paste allow deny
	reject ignore skip disable enable apply appear exist persist stay start stop pull push move drop textarea textbox textfield
	dropdown checkbox popup dashboard home profile menu tab panel sidebar step redirect cookie cache disk memory clipboard
	console stdout stderr terminal readonly`

const wordEndings words = "ed ing lly ely tly sly dly rly kly hly ily nly bly gly mly ble ive ous ful less ness tion sion ment ity ical etric atic ific ional ent ory ary ize"
