import pytest
from cryptography.fernet import Fernet

from apps.core.errors import AppError, Conflict, Forbidden
from apps.providers import editing, keys
from apps.providers.credentials import Source
from apps.providers.errors import NoProvider
from apps.providers.models import Connection, ListedModel
from apps.providers.registry import provider_named
from apps.providers.routes import chose_local, configured_providers, routes_for

OPENAI, COMPATIBLE = provider_named("openai"), provider_named("compatible")
ME, EVERYBODY = Source.USER, Source.ORGANIZATION


def priced(provider, model):
    return model != "gpt-unpriced"


def names(user, provider="auto"):
    return [route.provider for route in routes_for(user, provider)]


@pytest.fixture
def secrets_file(settings, tmp_path):
    settings.SECRETS_FILE = tmp_path / "secrets.yaml"
    return settings.SECRETS_FILE


@pytest.fixture
def clouds(vendors):
    for name in ("gemini", "anthropic", "openai"):
        vendors.connect(name)


@pytest.fixture
def gguf(tmp_path, monkeypatch):
    (tmp_path / "mine.gguf").touch()
    monkeypatch.setenv("PELDANO_LOCAL_MODEL", str(tmp_path / "mine.gguf"))


def test_the_chain_is_environment_file_user_organization(
    user, superuser, secrets_file, monkeypatch
):
    def found():
        [route] = routes_for(user)
        return route.api_key, route.model, route.metered

    editing.store_key(superuser, OPENAI, "org", EVERYBODY)
    assert found() == ("org", "gpt-6-luna", True)
    editing.set_model(superuser, OPENAI, "gpt-org", EVERYBODY, priced)
    assert found() == ("org", "gpt-org", True)
    editing.store_key(user, OPENAI, "own", ME)
    editing.set_model(user, OPENAI, "gpt-own", ME, priced)
    assert found() == ("own", "gpt-own", False)
    secrets_file.write_text("ai:\n  openai:\n    api_key: 0123\n    model: gpt-file\n")
    assert found() == ("0123", "gpt-file", True)
    monkeypatch.setenv("PELDANO_OPENAI_API_KEY", " env ")
    monkeypatch.setenv("PELDANO_OPENAI_MODEL", "gpt-env")
    assert found() == ("env", "gpt-env", True)


def test_the_file_may_use_dotted_names_and_is_never_quoted(user, secrets_file):
    secrets_file.write_text("\ufeffai.gemini.api_key: dotted\nai.openai.api_key:\n", "utf-8")
    assert [route.api_key for route in routes_for(user)] == ["dotted"]
    secrets_file.write_text("ai: {openai: sk-secret")
    with pytest.raises(NoProvider, match=r"secrets\.yaml") as caught:
        routes_for(user)
    assert "sk-secret" not in caught.value.detail


def test_nobody_gets_the_key_of_another_user_or_organization(
    user, superuser, stranger, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    editing.store_key(superuser, OPENAI, "personal", ME)
    with pytest.raises(NoProvider):
        routes_for(user)
    editing.store_key(superuser, OPENAI, "org", EVERYBODY)
    with pytest.raises(NoProvider):
        routes_for(stranger)


def test_auto_follows_the_order_in_one_query(
    user, clouds, gguf, settings, django_assert_num_queries
):
    with django_assert_num_queries(1):
        assert names(user) == ["openai", "anthropic", "gemini", "local"]
    assert [route.metered for route in routes_for(user)] == [True, True, True, False]
    settings.PROVIDER_ORDER = ["gemini", "claude"]
    assert names(user) == ["gemini", "anthropic"]


def test_a_named_or_chosen_provider_never_falls_back(user, clouds, monkeypatch):
    assert names(user, "Claude") == ["anthropic"]
    editing.choose(user, "gemini", ME)
    assert names(user) == ["gemini"]
    monkeypatch.delenv("PELDANO_GEMINI_API_KEY")
    with pytest.raises(NoProvider, match="Gemini"):
        routes_for(user)
    editing.choose(user, "auto", ME)
    assert names(user) == ["openai", "anthropic"]


def test_an_unknown_name_is_a_bad_request(user):
    with pytest.raises(AppError) as caught:
        routes_for(user, "hal")
    assert (caught.value.status, caught.value.code) == (400, "unknown_provider")


def test_the_organizations_choice_comes_first_and_the_lesson_goes_on(user, superuser, clouds):
    editing.choose(superuser, "gemini", EVERYBODY)
    assert names(user) == ["gemini", "openai", "anthropic"]


@pytest.mark.parametrize("scope", [ME, EVERYBODY])
def test_who_chose_local_is_never_sent_to_a_cloud(superuser, clouds, gguf, monkeypatch, scope):
    assert not chose_local(superuser)
    editing.choose(superuser, "local", scope)
    assert chose_local(superuser) and names(superuser) == ["local"]
    monkeypatch.delenv("PELDANO_LOCAL_MODEL")
    for provider in ("auto", "openai"):
        with pytest.raises(NoProvider):
            routes_for(superuser, provider)


def test_nothing_falls_back_to_tiny(user, vendors, monkeypatch):
    monkeypatch.setenv("PELDANO_LOCAL_MODEL", "tiny")
    assert routes_for(user)[0].is_tiny
    vendors.connect("openai")
    assert names(user) == ["openai"]


def test_on_a_shared_key_only_listed_and_priced_models_can_be_chosen(user, provider):
    for model in ("gpt-listed", "gpt-unpriced"):
        ListedModel.objects.create(provider="openai", model=model)
    for model in ("gpt-unlisted", "gpt-unpriced"):
        with pytest.raises(Forbidden):
            editing.set_model(user, OPENAI, model, ME, priced)
    editing.set_model(user, OPENAI, "gpt-listed", ME, priced)
    assert routes_for(user)[0].model == "gpt-listed"
    ListedModel.objects.all().delete()
    assert routes_for(user)[0].model == "gpt-6-luna"


def test_a_model_chosen_on_an_own_key_does_not_move_to_the_shared_one(user, superuser):
    editing.store_key(superuser, OPENAI, "org", EVERYBODY)
    editing.store_key(user, OPENAI, "own", ME)
    editing.set_model(user, OPENAI, "gpt-dear", ME, priced)
    editing.remove_key(user, OPENAI, ME)
    assert routes_for(user)[0].model == "gpt-6-luna"


def test_a_made_up_key_does_not_lift_the_quota_on_a_server_that_needs_none(user, vendors):
    vendors.connect("compatible", key="")
    editing.store_key(user, COMPATIBLE, "anything", ME)
    assert routes_for(user)[0].metered


def test_a_stored_key_stays_behind_when_the_address_changes(user, superuser):
    editing.store_key(user, OPENAI, "own", ME)
    editing.set_address(superuser, OPENAI, "http://127.0.0.1:9")
    with pytest.raises(NoProvider):
        routes_for(user)
    editing.set_address(superuser, OPENAI, "")
    assert routes_for(user)[0].api_key == "own"


def test_the_operators_key_never_goes_to_an_address_from_a_page(user, superuser, monkeypatch):
    editing.set_address(superuser, OPENAI, "http://127.0.0.1:9")
    editing.set_address(superuser, COMPATIBLE, "http://127.0.0.1:9", "llama3")
    monkeypatch.setenv("PELDANO_OPENAI_API_KEY", "operator")
    monkeypatch.setenv("PELDANO_COMPATIBLE_API_KEY", "operator")
    assert [(route.api_key, route.base_url) for route in routes_for(user)] == [
        ("operator", "https://api.openai.com/v1"),
        ("", "http://127.0.0.1:9/v1"),
    ]
    with pytest.raises(Conflict):
        editing.set_address(superuser, OPENAI, "http://127.0.0.1:9")


@pytest.mark.parametrize(
    "typed",
    ["http://ollama:11434", " http://ollama:11434/v1/ ", "http://ollama:11434/v1/chat/completions"],
)
def test_an_address_is_understood_as_people_paste_it(typed):
    assert editing.clean_address(COMPATIBLE, typed) == "http://ollama:11434/v1"


@pytest.mark.parametrize(
    "typed",
    ["ollama", "ftp://ollama", "http://a:b@ollama", "http://ollama:99999", "http://[", "http://:1"],
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(AppError, match="looks like"):
        editing.clean_address(COMPATIBLE, typed)


def test_keys_are_encrypted_and_survive_a_rotation(user, settings):
    editing.store_key(user, OPENAI, "sk-secret", ME)
    assert "sk-secret" not in str(list(Connection.objects.values())) + repr(routes_for(user))
    old, new = keys.fernet_keys(), [Fernet.generate_key().decode()]
    settings.FERNET_KEYS = new
    assert (keys.unreadable_keys(), keys.reencrypt_keys()) == (1, 0)
    settings.FERNET_KEYS = new + old
    assert keys.reencrypt_keys() == 1
    settings.FERNET_KEYS = new
    assert routes_for(user)[0].api_key == "sk-secret"


def test_only_providers_in_use_count_as_configured(user, vendors):
    vendors.connect("gemini")
    editing.store_key(user, OPENAI, "own", ME)
    assert configured_providers() == ["openai", "gemini"]
