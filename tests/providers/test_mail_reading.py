"""Mail as the large services and the phones' apps write it."""

import pytest

from relay_channels.reading import read
from relaycore import Letter, Report, Unavailable
from tests.stand_ins import microsoft_mail
from tests.support.providers import load

OUTLOOK = (
    "spf=pass (sender IP is 192.0.2.1)\r\n smtp.mailfrom={0}; dkim=pass (signature was verified)\r\n"
    " header.d={0};dmarc={1} action=none header.from=home.test;compauth=pass\r\n reason=100"
)
YAHOO = (
    "atlas101.free.mail.bf1.yahoo.com;\r\n dkim=pass header.i=@{0} header.s=1a arc_overridden_status=NOT_OVERRIDDEN;"
    "\r\n spf=pass smtp.mailfrom={0};\r\n dmarc={1}(p=QUARANTINE,sp=QUARANTINE) header.from=home.test;"
)
GMAIL = (
    'mx.google.com;\r\n dkim=pass header.i=@{0} header.s=a header.b="Ab/c+d";\r\n spf=pass (google.com: domain of'
    " a@{0} designates 192.0.2.1 as permitted sender) smtp.mailfrom=a@{0};\r\n dmarc={1} (p=NONE) header.from=home.test"
)
ICLOUD = [
    'bimi.icloud.com; bimi=skipped reason="insufficient dmarc"',
    "arc.icloud.com; arc=none",
    "dmarc.icloud.com; dmarc={1} header.from=home.test",
    "dkim-verifier.icloud.com;\r\n\tdkim=pass (2048-bit key) header.d={0} header.i=@{0} header.b=AbCdEfGh",
    "spf.icloud.com; spf=pass (spf.icloud.com: domain of a@{0} designates 192.0.2.1) smtp.mailfrom=a@{0}",
]
SERVICES = {"outlook.com": [OUTLOOK], "yahoo.com": [YAHOO], "icloud.com": ICLOUD, "mx.google.com": [GMAIL]}
UNVERIFIED = Report("alex@home.test", "unverified")


def mail(results, body="Add marzipan"):
    headers = [*(f"Authentication-Results: {each}" for each in results), "From: Alex <alex@home.test>"]
    return "\r\n".join([*headers, "", body]).encode()


def written_by(service, signer="home.test", verdict="pass"):
    return [each.format(signer, verdict) for each in SERVICES[service]]


@pytest.mark.parametrize("service", SERVICES)
def test_a_services_own_word_counts_and_no_header_of_the_senders_does(service, caplog):
    genuine = written_by(service)
    assert read(mail(genuine), service).text == "Add marzipan"
    for verdict in ("fail", "none"):
        assert read(mail(written_by(service, "other.test", verdict) + genuine), service) == UNVERIFIED
    for other in SERVICES.keys() - {service}:
        assert read(mail(written_by(other) + genuine), service) == UNVERIFIED
    assert "is flagged in the mailbox" in caplog.text
    assert not any(word in caplog.text for word in ("marzipan", "alex", "home.test"))


@pytest.mark.parametrize(
    "results",
    [
        'spf=pass (of "a); dkim=pass header.d=home.test (b"@other.test) smtp.mailfrom=other.test',
        "spf=pass (of a\\); dkim=pass header.d=home.test (b@other.test)",
        'spf=pass smtp.mailfrom="a; dkim=pass header.d=home.test b"@other.test',
        "spf=pass smtp.mailfrom= =?utf-8?q?a=3B_dkim=3Dpass_header.d=3Dhome.test?=",
        "spf=none (a (b); dkim=pass header.d=home.test )",
        'dkim=pass header.i="a@home.test"@other.test',
        "dkim=fail header.d=home.test; dkim=pass header.d=other.test",
        "dkim=pass header.d=home.test; dmarc=fail header.from=home.test",
        "spf=pass smtp.mailfrom=home.test",
        "none",
        "",
    ],
)
def test_what_the_server_only_repeats_is_not_its_verdict(results):
    assert read(mail([f"mx.home.test; {results}"]), "mx.home.test") == UNVERIFIED


def test_a_name_that_only_resembles_the_servers_is_not_it(caplog):
    for name, verified_by in (("notyahoo.com", "yahoo.com"), ("a.mx.home.test", "mx.home.test")):
        assert read(mail([f"{name}; dmarc=pass header.from=home.test"]), verified_by) == UNVERIFIED
    assert read(mail(written_by("icloud.com")), "dmarc.icloud.com") == UNVERIFIED
    assert "looks like that of icloud.com" in caplog.text


def test_an_apps_footer_is_no_part_of_the_request_but_a_line_like_one_is():
    for footer in (
        "Sent from my iPhone",
        "Sent from Yahoo Mail for iPhone",
        "Yahoo Mail: Search, Organize, Conquer",
        "Sent from Outlook for iOS<https://example.org>\n________________________________",
        "Get Outlook for Android<https://example.org>",
        "Sent from Mail for Windows",
        "Sent from Gmail Mobile",
        "Sent from the all new AOL app for iOS",
        "Sent via the Samsung Galaxy S21 5G, an AT&T 5G smartphone\nGet Outlook for Android",
        "Sent with [Proton Mail](https://example.org) secure email.",
    ):
        for body in (f"Tell Sam to eat\n\n{footer}\n", f"Tell Sam to eat\n\nAlex\n{footer}"):
            assert read(mail([], body), "nobody").text == "Tell Sam to eat", body
    for line in ("Get the iPhone from the car", "Sent from school, it is in his bag"):
        assert read(mail([], f"Tell Sam this\n{line}"), "nobody").text == f"Tell Sam this\n{line}"


def test_microsofts_refusal_of_passwords_is_told_apart_from_a_wrong_one():
    with microsoft_mail.serving(microsoft_mail.Imap) as imap, microsoft_mail.serving(microsoft_mail.Smtp) as smtp:
        keys = {"address": "hub@home.test", "password": "right", "verified_by": "outlook.com"}
        channel = load("channel", "email", imap_url=imap, smtp_url=smtp, **keys)
        with pytest.raises(Unavailable, match="takes no passwords"):
            list(channel.collect())
        with pytest.raises(Unavailable, match="takes no passwords"):
            channel.send(Letter("alex@home.test", "Hi", "Hi"))


@pytest.mark.parametrize(
    ("date", "written"),
    [
        ("Tue, 2 Mar 2027 09:00:00 +0100", "2027-03-02T09:00:00+01:00"),
        ("Tue, 2 Mar 2027 09:00:00 -0000", "2027-03-02T09:00:00+00:00"),
        ("some day", None),
    ],
)
def test_a_mail_says_when_it_was_written(date, written):
    moment = read(f"From: alex@home.test\r\nDate: {date}\r\n\r\nHello".encode(), "nobody").written_at
    assert (moment and moment.isoformat()) == written
