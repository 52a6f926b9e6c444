"""The providers that ship with Peldaño. Each imports its SDK only when it is first used."""
