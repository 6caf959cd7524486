"""What stands between a visitor and an answer: terms to accept, and a page that asks to wait."""

from itertools import count

TERMS_PATH, WAITING_PATH = "/disclaimer", "/pending/"
WORDS = {
    "en": (
        "Terms of use",
        "The register is provided as it stands, and is no official copy. You may not sell it.",
        "I agree",
        "I do not agree",
        "Continue",
        "Your search is running. Please wait.",
    ),
    "de": (
        "Nutzungsbedingungen",
        "Die Angaben erfolgen ohne Gewähr und ersetzen keinen amtlichen Auszug.",
        "Ich stimme zu",
        "Ablehnen",
        "Weiter",
        "Ihre Anfrage wird bearbeitet. Bitte warten.",
    ),
    "fr": (
        "Conditions d'utilisation",
        "Ces informations n'ont pas de valeur officielle, et ne peuvent être revendues.",
        "J'accepte",
        "Je refuse",
        "Continuer",
        "Recherche en cours, veuillez patienter.",
    ),
    "es": (
        "Aviso legal",
        "Los datos tienen carácter informativo y no sustituyen a una certificación.",
        "Acepto",
        "No acepto",
        "Continuar",
        "Estamos procesando su consulta. Espere, por favor.",
    ),
    "nl": (
        "Gebruiksvoorwaarden",
        "Aan deze gegevens kunnen geen rechten worden ontleend.",
        "Ik ga akkoord",
        "Niet akkoord",
        "Verder",
        "Een ogenblik geduld, er wordt gezocht.",
    ),
    "pl": (
        "Regulamin",
        "Dane mają charakter informacyjny i nie zastępują urzędowego wypisu.",
        "Akceptuję",
        "Nie akceptuję",
        "Dalej",
        "Trwa wyszukiwanie. Proszę czekać.",
    ),
}


class Entrance:
    def __init__(self, habits, pages):
        self.habits, self.pages = habits, pages
        words = WORDS.get(habits.language, WORDS["en"])
        self.title, self.text, self.yes, self.no, self.onward, self.notice = words
        self.is_open = not habits.terms
        self._held, self._numbers = {}, count()

    def new_visit(self):
        self.is_open = not self.habits.terms
        self._held.clear()

    def terms(self):
        form = f'<form method="post" action="{TERMS_PATH}">{{}}</form>'
        controls = {
            "buttons": form.format(
                f'<input type="submit" name="no" value="{self.no}">'
                f'<input type="submit" name="yes" value="{self.yes}">'
            ),
            "tick": form.format(
                f'<label><input type="checkbox" name="yes" value="1"> {self.yes}</label>'
                f"<button>{self.onward}</button>"
            ),
            "link": f'<a href="/">{self.no}</a> <a href="{TERMS_PATH}?yes=1">{self.yes}</a>',
        }[self.habits.terms]
        return self.pages.page(f"<h2>{self.title}</h2><p>{self.text}</p>{controls}")

    def hear(self, sent):
        self.is_open = "yes" in sent and "no" not in sent

    def hold(self, answer):
        """The page that asks to wait, and its headers."""
        path = f"{WAITING_PATH}{next(self._numbers)}"
        self._held[path], html = answer, self.pages.page(f"<p>{self.notice}</p>")
        if self.habits.waits == "header":
            return html, {"refresh": f"0; url={path}"}
        meta = f'<meta http-equiv="Refresh" content="0;URL={path}">'
        return html.replace("<title>", f"{meta}<title>"), {}

    def release(self, path):
        return self._held.pop(path, None)
