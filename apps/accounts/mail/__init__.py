"""Email, when EMAIL_URL is set: sending it, confirming an address, a forgotten password."""
