"""Every tool and every route, against every kind of caller. One that is missing from its table fails the test."""

from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from anyio.from_thread import start_blocking_portal
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect as open_socket

from relaycore.household import people, tokens
from relaycore.household.callers import Caller
from relaycore.skills.errands import approvals, requesting, task_leases
from relaycore.skills.identity.turns import TURNS, SpokenTurn
from relaycore.skills.lists import lists
from relaycore.skills.messages import messages
from relaycore.skills.plans import routines
from relaycore.skills.reminders import setting
from relaycore.skills.timers.setting import set_alarm
from relaycore.voices.samples import Sample, pack
from tests.support.clients import connect
from tests.support.mornings import confirm, draft, morning
from tests.support.processes import tap
from tests.support.voices import timbre

# adult, child, helper, neighbour: signed in. The neighbour is an adult of another household.
# agent, kid_agent, next_agent: the tokens of the adult, the child and the neighbour.
# voice, unsure, device: a device's token with an observation of the adult, of nobody, or with none.
# A cell is "ok", or the refusal's code as `CODES` shortens it.
TOOLS = """
tool                  adult   child   helper  neighbour agent   kid_agent next_agent voice   unsure  device revoked none
leave_message         ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
get_pending_messages  ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
reply_to_message      missing missing missing missing   missing missing   missing    missing unsure  obs    401     401
ask_status            ok      ok      ok      ok        ok      ok        ok         ok      unsure  obs    401     401
cancel_message        ok      missing missing missing   ok      missing   missing    ok      missing obs    401     401
get_family_memory     ok      ok      ok      ok        ok      ok        ok         ok      unsure  obs    401     401
set_relation          ok      ok      ok      ok        ok      ok        ok         ok      unsure  obs    401     401
open_message          missing missing missing missing   human   human     human      human   human   human  401     401
mark_read             ok      ok      ok      ok        human   human     human      human   human   human  401     401
allow_sender          ok      ok      ok      ok        human   human     human      human   human   human  401     401
get_speaker_status    ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
forget_my_voice       ok      ok      ok      ok        ok      ok        ok         ok      unsure  obs    401     401
learn_my_voice_again  ok      ok      ok      ok        human   human     human      human   human   human  401     401
report_wrong_speaker  nothing nothing nothing nothing   nothing nothing   nothing    ok      nothing obs    401     401
pronounce_name        ok      minor   minor   ok        ok      minor     ok         ok      unsure  obs    401     401
vouch_for_voice       ok      minor   minor   missing   human   human     human      human   human   human  401     401
undo_vouching         ok      minor   minor   missing   human   human     human      human   human   human  401     401
get_board             ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
start_thread          ok      ok      ok      ok        ok      ok        ok         ok      unsure  obs    401     401
get_thread            ok      ok      missing missing   ok      ok        missing    ok      missing obs    401     401
list_threads          ok      ok      missing missing   ok      ok        missing    ok      unsure  obs    401     401
find_on_list          ok      ok      missing missing   ok      ok        missing    ok      missing obs    401     401
restore_list          ok      ok      missing missing   ok      ok        missing    ok      missing obs    401     401
add_to_list           ok      ok      missing missing   ok      ok        missing    ok      missing obs    401     401
remove_from_list      ok      ok      missing missing   ok      ok        missing    ok      missing obs    401     401
clear_list            ok      ok      missing missing   ok      ok        missing    ok      missing obs    401     401
tick_off              ok      ok      missing missing   ok      ok        missing    ok      missing obs    401     401
save_note             ok      ok      missing missing   ok      ok        missing    ok      missing obs    401     401
share_thread          ok      denied  missing missing   ok      denied    missing    ok      unsure  obs    401     401
hand_off_thread       ok      ok      missing missing   ok      ok        missing    ok      unsure  obs    401     401
close_thread          ok      denied  missing missing   ok      denied    missing    ok      unsure  obs    401     401
order_list            ok      ok      missing missing   ok      ok        missing    ok      unsure  obs    401     401
request_contact       ok      ok      ok      ok        ok      ok        ok         ok      unsure  obs    401     401
cancel_task           ok      denied  missing missing   ok      denied    missing    ok      unsure  obs    401     401
get_task_screenshot   ok      missing missing missing   ok      missing   missing    missing missing obs    401     401
approve_action        ok      minor   minor   missing   human   human     human      human   human   human  401     401
decline_action        ok      minor   minor   missing   human   human     human      human   human   human  401     401
resume_after_takeover ok      minor   minor   missing   human   human     human      human   human   human  401     401
choose_channel        ok      ok      ok      ok        human   human     human      human   human   human  401     401
household_snapshot    ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
create_handoff_plan   ok      ok      ok      missing   ok      ok        missing    ok      ok      obs    401     401
apply_handoff_plan    asks    minor   minor   missing   board   minor     missing    board   unsure  obs    401     401
withdraw_plan         ok      minor   minor   missing   human   human     missing    human   human   obs    401     401
send_plan             ok      ok      ok      missing   ok      ok        missing    ok      ok      obs    401     401
get_my_job            ok      ok      ok      missing   ok      ok        missing    ok      unsure  obs    401     401
mark_job_done         ok      ok      denied  missing   ok      ok        missing    ok      unsure  obs    401     401
start_routine         ok      ok      denied  ok        ok      ok        ok         ok      unsure  obs    401     401
set_routine_task      ok      ok      denied  missing   ok      ok        missing    ok      unsure  obs    401     401
set_routine_person    ok      ok      denied  ok        ok      ok        ok         ok      unsure  obs    401     401
remove_from_routine   ok      ok      denied  missing   ok      ok        missing    ok      unsure  obs    401     401
delete_routine        ok      minor   minor   missing   ok      minor     missing    ok      unsure  obs    401     401
announce              -       -       -       -         ok      ok        ok         ok      ok      obs    401     401
raise_alarm           -       -       -       -         ok      ok        ok         ok      ok      obs    401     401
call_off_alarm        -       -       -       -         missing missing   missing    missing missing obs    401     401
get_emergency_number  -       -       -       -         ok      ok        ok         ok      ok      obs    401     401
set_reminder          ok      ok      ok      ok        ok      ok        ok         ok      unsure  obs    401     401
move_reminder         ok      missing missing missing   ok      missing   missing    ok      unsure  obs    401     401
snooze_reminder       missing missing missing missing   missing missing   missing    missing unsure  obs    401     401
get_reminders         ok      ok      ok      ok        ok      ok        ok         ok      unsure  obs    401     401
ask_who_is_called     ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
cancel_reminder       ok      missing missing missing   ok      missing   missing    ok      unsure  obs    401     401
restore_reminders     ok      ok      ok      ok        ok      ok        ok         ok      unsure  obs    401     401
set_timer             ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
set_alarm             ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
get_timers            ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
cancel_timer          ok      denied  denied  missing   ok      denied    missing    ok      unsure  obs    401     401
change_timer          ok      denied  denied  missing   ok      denied    missing    ok      unsure  obs    401     401
stop_ringing          ok      ok      ok      ok        ok      ok        ok         ok      ok      obs    401     401
snooze                missing missing missing missing   missing missing   missing    missing missing obs    401     401
undo_timer_change     ok      ok      ok      missing   ok      ok        missing    ok      ok      obs    401     401
get_time              -       -       -       -         ok      ok        ok         ok      ok      obs    401     401
get_date              -       -       -       -         ok      ok        ok         ok      ok      obs    401     401
count_days            -       -       -       -         ok      ok        ok         ok      ok      obs    401     401
calculate             -       -       -       -         ok      ok        ok         ok      ok      obs    401     401
"""
CODES = {
    "unknown_tool": "-",
    "observation_required": "obs",
    "not_confirmed": "unsure",
    "nothing_to_correct": "nothing",
    "not_allowed": "denied",
    "not_an_adult": "minor",
    "human_only": "human",
    "confirm_on_board": "board",
}
# A cell is the HTTP status, and 101 is a WebSocket that opened.
ROUTES = """
route                                 adult child helper neighbour agent next_agent device revoked none
GET:/healthz                          200   200   200    200       200   200        200    200     200
GET:/metrics                          401   401   401    401       401   401        401    401     401
GET:/pair                             403   403   403    403       403   403        403    403     403
POST:/pair                            403   403   403    403       403   403        403    403     403
GET:/pair/certificate                 404   404   404    404       404   404        404    404     404
POST:/channels/{name}                 403   403   403    403       403   403        403    403     403
POST:/calls/{name}                    403   403   403    403       403   403        403    403     403
WS:/calls/{name}                      403   403   403    403       403   403        403    403     403
GET:/                                 401   401   401    401       200   200        200    401     401
GET:/web                              200   200   200    200       200   200        200    401     401
WS:/display                           403   403   403    403       403   403        101    403     403
WS:/display/scenario                  403   403   403    403       403   403        101    403     403
POST:/turn                            401   401   401    401       403   403        200    401     401
POST:/speaker/observe                 401   401   401    401       403   403        200    401     401
POST:/playback                        401   401   401    401       403   403        200    401     401
POST:/mcp                             401   401   401    401       200   200        200    401     401
GET:/.well-known/oauth-protected-resource     200 200 200 200       200   200        200    200     200
GET:/.well-known/oauth-protected-resource/mcp 200 200 200 200       200   200        200    200     200
GET:/.well-known/oauth-authorization-server   200 200 200 200       200   200        200    200     200
GET:/authorize                        400   400   400    400       400   400        400    400     400
POST:/authorize                       400   400   400    400       400   400        400    400     400
POST:/register                        400   400   400    400       400   400        400    400     400
POST:/token                           401   401   401    401       401   401        401    401     401
POST:/revoke                          401   401   401    401       401   401        401    401     401
GET:/settings                         200   401   401    200       401   401        401    401     401
GET:/settings/state                   200   401   401    200       401   401        401    401     401
WS:/settings/live                     101   403   403    101       403   403        403    403     403
WS:/settings/wake-trial               101   403   403    101       403   403        403    403     403
POST:/settings/link                   200   401   401    200       401   401        401    401     401
POST:/settings/withdraw-links         400   401   401    400       401   401        401    401     401
GET:/welcome                          200   401   401    200       401   401        401    401     401
WS:/welcome/live                      101   403   403    101       403   403        403    403     403
POST:/settings/label                  400   401   401    400       401   401        401    401     401
POST:/settings/revoke                 400   401   401    400       401   401        401    401     401
POST:/settings/hear                   200   401   401    200       401   401        401    401     401
POST:/settings/pin                    400   401   401    400       401   401        401    401     401
POST:/settings/{change}               200   401   401    200       401   401        401    401     401
POST:/sign-out                        200   200   200    200       200   200        200    200     200
GET:/board                            200   200   200    200       200   200        200    401     401
GET:/board/service-worker.js          200   200   200    200       200   200        200    401     401
GET:/manifest.webmanifest             200   200   200    200       200   200        200    200     200
WS:/board/live                        101   101   101    101       101   101        101    403     403
POST:/board/call                      200   200   200    200       200   200        200    401     401
POST:/board/disconnect                400   400   400    400       403   403        403    401     401
GET:/board/dictation                  503   503   503    503       403   403        403    401     401
POST:/board/dictation                 503   503   503    503       403   403        403    401     401
POST:/board/push/key                  200   200   200    200       403   403        403    401     401
POST:/board/push/subscribe            400   400   400    400       403   403        403    401     401
POST:/board/push/choose               400   400   400    400       403   403        403    401     401
POST:/board/push/unsubscribe          200   200   200    200       403   403        403    401     401
POST:/board/push/test                 400   400   400    400       403   403        403    401     401
GET:/board/takeover/{task}            200   403   403    404       403   403        403    401     401
GET:/board/takeover/{task}/screen     200   403   403    404       403   403        403    401     401
POST:/board/takeover/{task}/gesture   200   403   403    404       403   403        403    401     401
"""
SECRET = "marzipan"
#: Those who may not learn what is on the family's list.
OUTSIDERS = {"helper", "neighbour", "next_agent", "unsure", "device", "revoked", "none"}


def read(table):
    (_, *columns), *rows = map(str.split, table.strip().splitlines())
    return {name: dict(zip(columns, cells, strict=True)) for name, *cells in rows}


def fill(home):
    """A message, an order in each of three states, a confirmed plan and a draft."""
    jordan, ids = Caller((people.member(home, "Jordan"),), is_signed_in=True), {}
    for state in ("done", "paused", "waiting"):
        lists.start(home, jordan, f"{SECRET} {state}", [SECRET])
        task = ids[state] = requesting.order(home, jordan, state).tasks[0]
        if state != "waiting":
            approvals.approve(home, jordan, task.approval_id)
            job = task_leases.begin(home, task_leases.due(home)[0])
            task_leases.pause(home, job, "sign_in") if state == "paused" else task_leases.finish(
                home, job, "done", "", "AAAA"
            )
    routines.store(home, morning("Jordan", "Sam"))
    ids["plan"] = confirm(home, jordan, draft(home, "8:12 tomorrow")).confirmed.id
    draft(home, "8:30 tomorrow")
    ids["reminder"] = setting.set_new(home, jordan, SECRET, "tomorrow", ["Alex"]).reminder_id
    ids["alarm"] = set_alarm(home, jordan, "7 am", "every day", "", "me")
    ids["sample"] = "1"
    home.samples.put("1", Sample("1", home.now, "made-up", pack(timbre("Sam")), 3, directed=True), None)
    home[TURNS].put("1", SpokenTurn(home.now, SECRET, "turn", ()), None)
    return SimpleNamespace(**ids, message=messages.leave(home, jordan, "Alex", SECRET).message_id)


@pytest.fixture
def scene(twilio, make_hub, chromium, monkeypatch):
    hub = make_hub(quiet_hours="none").add_family().add_family("next door", {"Jordan": "adult", "Alex": "adult"})
    made = hub.apply(fill)

    def bearer(*arguments):
        return {"Authorization": f"Bearer {hub.token(*arguments)}"}

    def cookie(*arguments):
        return {"Cookie": f"relay_demo_person={hub.token('person', *arguments)}", "Origin": hub.url}

    def observed(speaker):
        seen = httpx.post(f"{hub.url}/speaker/observe", headers=(own := bearer()), json={"speaker": speaker}).json()
        return own, {"dev.familyrelay/observation": seen["id"]}

    headers = {"adult": cookie("Jordan"), "child": cookie("Sam"), "helper": cookie("Robin"), "none": {}}
    headers |= {"neighbour": cookie("Jordan", "next door"), "next_agent": bearer("agent", "Jordan", "next door")}
    headers |= {"agent": bearer("agent", "Jordan"), "kid_agent": bearer("agent", "Sam"), "device": bearer()}
    metas = {}
    for name, speaker in (("voice", "Jordan"), ("unsure", None)):
        headers[name], metas[name] = observed(speaker)
    headers["revoked"] = cookie("Jordan")
    hub.apply(tokens.revoke, headers["revoked"]["Cookie"].partition("=")[2], household=tokens.KEYRING)
    # From here on nothing is stored, so every cell meets the same household.
    monkeypatch.setattr(hub.host.homes.store, "commit", lambda *arguments: None)
    return SimpleNamespace(hub=hub, made=made, headers=headers, metas=metas)


def arguments_for(tool, made):
    thread = made.waiting.thread_id
    known = {"thread": thread, "items": ["tea"], "note": "Hi", "member": "Alex", "name": "New", "recipient": "Alex"}
    known |= {"message": "Hi", "reply": "Hi", "about": "Alex", "message_id": made.message, "to": "+12025550199"}
    known |= {"approval_id": made.waiting.approval_id, "task_id": made.paused.id}
    known |= {"sample_id": made.sample, "member_id": None, "words": "Hi"}
    known |= {"relation": "my brother", "names": ["Quentin"], "message_ids": [made.message], "allowed": True}
    own = {"request_contact": {"channel": "sms"}, "get_task_screenshot": {"task_id": made.done.id}}
    known |= {"task": "keys", "person": "Alex", "free_from": "8", "routine": ""}
    own |= {
        "withdraw_plan": {"plan_id": made.plan},
        "send_plan": {"to": "Sam"},
        "remove_from_routine": {"name": "keys"},
    }
    own |= {"restore_list": {"take_off": ["tea"]}}
    own |= {"get_reminders": {"about": ""}, "cancel_reminder": {"reminder_ids": [made.reminder]}}
    own |= {"move_reminder": {"reminder_id": made.reminder, "when": "in an hour"}}
    own |= {"restore_reminders": {"former": [{"words": "Hi", "when": "", "recipients": ["Alex"]}]}}
    known |= {
        "length": "5 minutes",
        "time": "6 am",
        "which": made.alarm.timers[0].id,
        "change_id": made.alarm.change_id,
    }
    own |= {"count_days": {"day": "Easter"}, "calculate": {"question": "2 + 2"}}
    own |= {"change_timer": {"how": "set", "to": "8 am"}}
    own |= {"household_snapshot": {"routine": None}, "pronounce_name": {"name": "Alex"}}
    return {
        key: value for key, value in (known | own.get(tool.name, {})).items() if key in tool.input_schema["properties"]
    }


def cell(result):
    if "inputRequests" in result:
        return "asks"
    code = result["content"][0]["text"].partition(":")[0]
    return "ok" if not result.get("isError") else "missing" if code.startswith("no_such_") else CODES.get(code, code)


@pytest.mark.slow
def test_every_tool_for_every_caller(scene):
    hub, expected, found = scene.hub, read(TOOLS), {}
    with start_blocking_portal() as portal, ExitStack() as stack:
        clients = {
            who: stack.enter_context(portal.wrap_async_context_manager(connect(hub, each["Authorization"].split()[1])))
            for who, each in scene.headers.items()
            if "Authorization" in each
        }
        http = hub.client(None)

        def call(who, name, arguments):
            if who in clients:
                result = portal.call(lambda: clients[who].call_tool(name, arguments, meta=scene.metas.get(who)))
                return result.model_dump(mode="json", by_alias=True)
            response = http.post("/board/call", headers=scene.headers[who], json={"name": name, "arguments": arguments})
            return (
                response.json()
                if response.is_success
                else {"isError": True, "content": [{"text": str(response.status_code)}]}
            )

        for tool in portal.call(clients["agent"].list_tools).tools:
            results = {who: call(who, tool.name, arguments_for(tool, scene.made)) for who in scene.headers}
            found[tool.name] = {who: cell(result) for who, result in results.items()}
            for who, result in results.items():
                assert who not in OUTSIDERS or SECRET not in str(result).lower(), (tool.name, who)
                assert who == "adult" or "/takeover/" not in str(result), (tool.name, who)
        assert found == expected

        for who in clients:
            for name in ("approve_action", "resume_after_takeover", "vouch_for_voice"):
                assert cell(call(who, name, {})) == "human", "it must be refused before its id is looked at"
                at_board = http.post("/board/call", headers=scene.headers[who], json={"name": name})
                assert cell(at_board.json()) == "human"


def test_every_route_for_every_caller(scene):
    hub, expected, found = scene.hub, read(ROUTES), {}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    bodies = {"/playback": {"observation": "x", "played": True}, "/board/call": {"name": "get_board"}}
    bodies["/settings/hear"] = {"name": "Alex"}
    bodies["/mcp"] = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    http = hub.client(None)

    def status(method, path, headers):
        url = {"/web": "/web/server/web/dom.js"}.get(path, path).format(
            name="sms", change="consent", task=scene.made.paused.id
        )
        # A page renews its caller's cookie, which must not pass to the next caller.
        http.cookies.clear()
        if method != "WS":
            return http.request(method, url, headers=headers, json=bodies.get(path, {})).status_code
        try:
            with open_socket(hub.url.replace("http", "ws") + url, additional_headers=headers):
                return 101
        except InvalidStatus as error:
            return error.response.status_code

    for route in hub.app._app.routes:
        default = {"WS"} if "WebSocket" in type(route).__name__ else {"POST" if route.path == "/mcp" else "GET"}
        for method in (getattr(route, "methods", None) or default) - {"HEAD"}:
            cells = {who: str(status(method, route.path, scene.headers[who])) for who in expected["GET:/"]}
            found[f"{method}:{route.path}"] = cells
            if method == "POST" and cells["adult"] == "200":
                for origin in ({}, {"Origin": "http://127.0.0.1:1"}):
                    forged = {"Cookie": scene.headers["adult"]["Cookie"], **origin}
                    assert status(method, route.path, forged) == 403, f"{route.path} can be posted from another site"
    assert found == expected


def test_a_persons_cookie_is_guarded_and_is_no_bearer_token_nor_the_reverse(make_hub):
    hub = make_hub().add_family()
    cookie = tap(httpx, link := hub.link("Jordan")).headers["set-cookie"]
    assert ("HttpOnly" in cookie, "SameSite=lax" in cookie, httpx.get(link).status_code) == (True, True, 403)
    assert hub.client(hub.token("person", "Jordan")).get("/board").status_code == 401
    assert httpx.get(f"{hub.url}/board", cookies={"relay_demo_person": hub.token("agent", "Jordan")}).status_code == 401
