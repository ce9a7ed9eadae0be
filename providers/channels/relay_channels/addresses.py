"""The one spelling of each phone number and mail address."""

from email.errors import MessageError
from email.headerregistry import Address

from relaycore import BadInput


def phone_number(typed: str, region: str | None) -> str:
    """In E.164. One without a `+` is taken to be in the region, such as "US"."""
    import phonenumbers

    try:
        # The library would read letters as the keys that they are printed on.
        number = phonenumbers.parse("" if any(map(str.isalpha, typed)) else typed, region)
    except phonenumbers.NumberParseException as error:
        raise BadInput(f"it is not a phone number{'' if region else ' that begins with + and its country'}") from error
    # This also refuses short codes, and so the emergency numbers.
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        raise BadInput("it is not a whole phone number, with its area code")
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def mail_address(typed: str) -> str:
    try:
        address = Address(addr_spec=typed.strip())
    except (ValueError, IndexError, MessageError) as error:
        raise BadInput("it is not a mail address") from error
    if not address.addr_spec.isascii():
        raise BadInput("a mail address must be in ASCII")
    return address.addr_spec.lower()
