"""E-invoices: ZUGFeRD, Factur-X and XRechnung (CII), UBL and Peppol, FatturaPA and Facturae."""

from desktop_miner.engine.facts.e_invoices import summary
from desktop_miner.engine.readers.xml_tree import Element, local_name

# For each field, its paths in the order of preference. A path's first element may be at any depth.
_CII = {
    "Type": "ExchangedDocument/TypeCode HeaderExchangedDocument/TypeCode",
    "Number": "ExchangedDocument/ID HeaderExchangedDocument/ID",
    "Seller": "SellerTradeParty/Name",
    "Date": "IssueDateTime/DateTimeString",
    "Due": "DueDateDateTime/DateTimeString",
    "Total": "GrandTotalAmount DuePayableAmount",
    "Currency": "InvoiceCurrencyCode",
}
_UBL = {
    "Type": "InvoiceTypeCode CreditNoteTypeCode",
    "Number": "ID",
    "Seller": "AccountingSupplierParty/Party/PartyName/Name AccountingSupplierParty/Party/*/RegistrationName",
    "Date": "IssueDate",
    "Due": "DueDate PaymentDueDate",
    "Total": "LegalMonetaryTotal/TaxInclusiveAmount LegalMonetaryTotal/PayableAmount",
    "Currency": "DocumentCurrencyCode",
}
_FATTURA_PA = {
    "Type": "TipoDocumento",
    "Number": "DatiGeneraliDocumento/Numero",
    "Seller": "CedentePrestatore/*/Anagrafica/Denominazione CedentePrestatore/*/Anagrafica/Cognome",
    "Date": "DatiGeneraliDocumento/Data",
    "Due": "DataScadenzaPagamento",
    "Total": "ImportoTotaleDocumento ImportoPagamento",
    "Currency": "Divisa",
}
_FACTURAE = {
    "Number": "InvoiceHeader/InvoiceNumber",
    "Seller": "SellerParty/LegalEntity/CorporateName SellerParty/Individual/FirstSurname",
    "Date": "InvoiceIssueData/IssueDate",
    "Due": "InstallmentDueDate",
    "Total": "InvoiceTotals/InvoiceTotal",
    "Currency": "InvoiceCurrencyCode",
}
_BY_ROOT = {
    **dict.fromkeys(("CrossIndustryInvoice", "CrossIndustryDocument"), _CII),
    **dict.fromkeys(("Invoice", "CreditNote"), _UBL),
    "FatturaElettronica": _FATTURA_PA,
    "Facturae": _FACTURAE,
}
_CREDIT_NOTE_CODES = ("381", "261", "TD04")


def invoice_summary(root: Element) -> str:
    """Empty for any other XML."""
    paths = _BY_ROOT.get(local_name(root), {})
    values = {name: _first_text(root, choices) for name, choices in paths.items()}
    if not (values.get("Seller") or values.get("Total")):
        return ""
    is_credit = local_name(root) == "CreditNote" or values.get("Type") in _CREDIT_NOTE_CODES
    return summary(values | {"Type": "credit note" if is_credit else "invoice"}) + "\n"


def _first_text(root: Element, choices: str) -> str:
    paths = ("/".join("{*}" + name for name in path.split("/")) for path in choices.split())
    texts = (root.findtext(start + path) or "" for path in paths for start in ("", ".//"))
    return next(filter(None, map(str.strip, texts)), "")
