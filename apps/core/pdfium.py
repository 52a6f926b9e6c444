import threading

# PDFium is not thread-safe, even across documents: hold this around every use of it.
PDFIUM = threading.Lock()
