from tests.support.invitations import dress, saved


def marked(word):
    """Text that would leave an attribute and open a tag, if a page took it for HTML."""
    return f'"><b>{word}</b>'


def picture():
    return saved(dress().reduce(8))
