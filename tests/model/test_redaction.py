"""What is masked in errors, values and source code, and what stays readable."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from assistant.engine.failures import command_error
from assistant.model.redaction import NOT_QUOTED, Redactor
from assistant.model.state import Resource, State
from assistant.model.values import Secret, revealed
from tests.support.building import part, state


@pytest.mark.parametrize(
    ("token", "shown"),
    [
        ("rules[0].actionParameters", True),
        ("replication.0.user_managed", True),
        ("plan/apply", True),
        ("read-only", True),
        ("vault:skipChildToken", True),
        ("/home/ada/.pulumi/plugins/resource-vault-v5.9.0/pulumi-resource-vault", True),
        ("http://127.0.0.1:8200/v1/sys/mounts", True),
        ("wJalrXUtnFEMI/K7MDENG/bPxRfiCY", False),
        ("correct-horse-battery-staple", False),
        ("token=hvs.CAESIJ7k2", False),
        ("pin.4821.code", False),
        ("hunter.2", False),
        ("sk_live_4eC39HqLyjWD", False),
    ],
)
def test_a_property_path_stays_and_what_may_be_a_secret_goes(token, shown):
    expected = token if shown else "[hidden]"
    assert Redactor().message(f'bad value "{token}"') == f'bad value "{expected}"'


def test_a_value_that_was_shown_is_hidden_once_it_is_known_to_be_secret():
    redactor = Redactor()
    assert [redactor.value(value) for value in ("hunter22", 1, True)] == ['"hunter22"', "1", "true"]
    redactor.learn([Secret("hunter22")])
    assert redactor.value("hunter22") == "[secret]"


def test_an_address_loses_only_its_doubtful_segments():
    said = Redactor().message("POST https://hooks.example.com/services/T0A1B2C3D4/x9Yk2Lq: refused")
    assert said == "POST https://hooks.example.com/services/[hidden]/[hidden] refused"


@pytest.mark.parametrize(
    ("secret", "error", "shown"),
    [
        ("correct horse battery staple", "bad: correct horse\n  battery staple.", "bad: [secret]."),
        ("731", "pin 731 is wrong, as is pin=731.", "pin [secret] is wrong, as is pin=[secret]."),
        (731, "pins [731]", "pins [[secret]]"),
        ("5", "5 is bad in rules[5] of 5.9.0", "[secret] is bad in rules[5] of 5.9.0"),
        ("qwhzkpleyrta", "user.qwhzkpleyrta failed", "user.[secret] failed"),
        ('it\'s "mine"', repr('it\'s "mine"'), "'[secret]'"),
        ('{"password": "opensesame"}', "opensesame is weak", "[secret] is weak"),
    ],
)
def test_a_known_secret_goes_from_an_error_however_plain_it_looks(secret, error, shown):
    assert Redactor(others=[Secret(secret)]).message(error) == shown


def test_secrets_that_overlap_leave_no_rest():
    redactor = Redactor(others=[Secret("open sesame"), Secret("sesame street")])
    assert redactor.message("say open sesame street now") == "say [secret] now"


def test_a_command_that_fails_is_filtered_like_any_other_error():
    error = command_error("export the stack", "error: bad sk_live_4eC39HqLyjWD", Redactor())
    assert error.message == "Pulumi could not export the stack: bad [hidden]"


def test_the_error_of_a_resource_whose_secret_is_sealed_is_not_quoted():
    sealed, plain = part("a", {"token": Secret(ciphertext="v1:x")}), part("b")
    redactor = Redactor(state(sealed, plain))
    said = [redactor.message("bad opensesame", entry.urn) for entry in (sealed, plain)]
    assert said == [NOT_QUOTED, "bad opensesame"]


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("import pulumi_vault as vault", None),
        ('vault.AuthBackend("a", postgresql=admin_role, owner=admin.id)', None),
        ("type: vault:index:AuthBackend", None),
        ('user="vault", pin="731", ttl=1', 'user="[secret]", pin="[secret]", ttl=1'),
        ("username: admin", "username: [secret]"),
        ('url = "db.qwhzkpleyrta.local"', 'url = "db.[secret].local"'),
    ],
)
def test_code_loses_secret_values_and_keeps_its_names(code, shown):
    words = ["vault", "admin", "postgres", "731", "1", "qwhzkpleyrta"]
    redactor = Redactor(state(part("a", {"data": Secret(words)}, token="vault:index:AuthBackend")))
    assert redactor.code(code) == (shown or code)


def test_a_value_is_masked_where_code_would_not_be():
    redactor = Redactor(others=[Secret("hunter")])
    assert redactor.value("hunter.example.com") == '"[secret].example.com"'


def test_no_secret_is_lost_when_threads_learn_at_once():
    redactor = Redactor()

    def learn_and_use(number):
        redactor.learn([Secret(f"pass{number}word")])
        return redactor.value(f"x pass{number}word")

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(learn_and_use, range(400))) == {'"x [secret]"'}
    assert all(redactor.holds_secret(f"pass{number}word") for number in range(400))


def test_go_types_in_an_error_stay_and_a_credential_inside_one_goes():
    said = Redactor().message("got map[string]interface {}, then map[key:x9Qz7Lp2Wk4]")
    assert said == "got map[string]interface {}, then [hidden]"


def release(values, *others):
    """A resource whose plugin keeps a copy of all its inputs as one secret."""
    outputs = {"__inputs": Secret({"values": revealed(values)})}
    return Redactor(State((Resource("urn", "a:b:C", {"values": values}, outputs, {}), *others)))


def test_a_plain_input_beside_a_secret_is_no_secret_elsewhere():
    redactor = release({"image": "shop-image:1", "password": Secret("hunter2-canary")})
    assert redactor.text("shop-image:1 hunter2-canary") == "shop-image:1 [secret]"


def test_a_plain_input_stays_masked_if_it_may_be_a_secret():
    other = Resource("other", "a:b:C", {}, {"data": Secret({"key": "plain-canary"})}, {})
    for redactor in (
        release({"key": "plain-canary", "password": Secret("hunter2-canary")}, other),
        release({"key": "plain-canary", "list": Secret(["plain-canary"])}),
        # No marked input explains why the copy is secret.
        release({"key": "plain-canary"}),
    ):
        assert redactor.text("plain-canary") == "[secret]"
