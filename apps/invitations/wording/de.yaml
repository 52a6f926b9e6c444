# "[a|b]" is the familiar and the polite form. A text may differ by occasion, with "any" for the rest.
locale: de_DE
date: "EEEE, d. MMMM y"
time: "H:mm 'Uhr'"
language: German

unknown:
  time: Uhrzeit folgt
  venue: Ort folgt
  dress_code: frei wählbar
  deadline: Tag der Feier

texts:
  hero.subtitle:
    wedding: Wir sagen Ja und wünschen uns, dass [du|Sie] an diesem Tag bei uns [bist|sind]
    xv: Von manchen Tagen träumt man jahrelang. Diesen möchte ich mit [dir|Ihnen] erleben
    baptism: Voller Freude laden wir [dich|Sie] ein, die Taufe mit uns zu feiern
    birthday: Ein neues Lebensjahr feiert man am besten mit den liebsten Menschen
    graduation: Die Mühe hat sich gelohnt, und das möchten wir mit [dir|Ihnen] feiern
    study_group: Gemeinsam lernt es sich leichter. Für [dich|Sie] ist ein Platz frei
    any: Wir freuen uns darauf, diesen Tag mit [dir|Ihnen] zu teilen
  prayer.title: Ein Gebet
  prayer.text:
    wedding: Herr, segne den Weg, den wir gemeinsam beginnen, und lass es unserem Zuhause nie an Geduld, Freude und Liebe fehlen.
    xv: Danke, Herr, für mein Leben, meine Familie und alle, die mich haben wachsen sehen. Begleite meine nächsten Schritte.
    baptism: Herr, behüte diese kleinen Schritte, erhelle den Weg und umgib dieses Leben mit Liebe.
    any: Danke, Herr, dass du uns zusammenführst. Segne diesen Tag und alle, die ihn mit uns teilen.
  story.title:
    wedding: Unsere Geschichte
    xv: Ein neues Kapitel
    any: Warum wir feiern
  story.text:
    wedding: Manche Begegnungen verändern alles. Wir gehen gemeinsam weiter und möchten diesen Schritt im Kreis unserer Liebsten tun.
    xv: Groß zu werden ist schöner, wenn man von Liebe umgeben ist. Ich nehme alles mit, was mir geschenkt wurde, und freue mich auf das, was kommt.
    any: Die schönsten Augenblicke sind die geteilten, und ohne [dich|Sie] würde etwas fehlen.
  sponsors.title: An unserer Seite
  sponsors.text: Diese Menschen begleiten uns an diesem Tag
  event_details.title:
    study_group: Wann wir uns treffen
    any: Der große Tag
  location.title: Wo wir uns sehen
  itinerary.title: Ablauf
  itinerary.text: Damit [du|Sie] keinen Augenblick [verpasst|verpassen].
  dress_code.title: Dresscode
  dress_code.text: Danke, dass [du|Sie] auch hier [mitmachst|mitmachen].
  gallery.title: Augenblicke
  gallery.text: Ein paar Erinnerungen auf dem Weg hierher.
  accommodation.title: Übernachtung
  accommodation.text: Wer von weit her kommt, findet hier ein Bett.
  registry.title: Geschenke
  registry.text: "[Dein|Ihr] Kommen ist das schönste Geschenk. Wer noch etwas schenken möchte, findet hier Ideen."
  faq.title: Gut zu wissen
  faq.question_1: Wann geht es los?
  faq.answer_1: Wir beginnen am {date} um {time}.
  faq.question_2: Wo findet es statt?
  faq.answer_2: "Wir treffen uns hier: {places}."
  faq.question_3: Was ziehe ich an?
  faq.answer_3: "Der Dresscode lautet: {dress_code}."
  faq.question_4: Bis wann soll ich antworten?
  faq.answer_4: Bitte [antworte|antworten Sie] bis {deadline}.
  faq.question_5: Wie viele von uns können kommen?
  faq.answer_5: In [deiner|Ihrer] persönlichen Einladung steht, wie viele Plätze reserviert sind.
  thank_you.title: Danke
  thank_you.text: Schön, dass [du|Sie] uns auf diesem Weg [begleitest|begleiten]. Wir freuen uns sehr.

words:
  you: "[du|Sie]"
  occasion:
    wedding: Wir heiraten
    xv: Meine Quinceañera
    baptism: Taufe
    birthday: Geburtstag
    graduation: Abschlussfeier
    study_group: Lerngruppe
    any: Einladung
  message: "Hallo {guest}! Wir laden [dich|Sie] herzlich ein:\n\n*{name}*\n{date}, {time}\n\nHier [kannst du|können Sie] die Einladung ansehen und antworten:"
  invited: Einladung
  for: Für
  one_pass: 1 Platz reserviert
  passes: "{count} Plätze reserviert"
  one_day: Noch 1 Tag
  days: Noch {count} Tage
  today: Heute ist es so weit!
  ceremony: Zeremonie
  reception: Empfang
  directions: Anfahrt
  calendar: In den Kalender
  card: Karte herunterladen
  open: Mehr erfahren
  dress_code: Dresscode
  photo: Foto
  rsvp: Jetzt antworten
  rsvp_title: "[Bist du|Sind Sie] dabei?"
  rsvp_by: Bitte [antworte|antworten Sie] bis {deadline}.
  how_many: Wie viele Personen kommen?
  one_person: Ja, 1 Person
  people: Ja, {count} Personen
  cannot: Leider nein
  note: Eine Nachricht an die Gastgeber (freiwillig)
  send: Antwort senden
  change: Meine Antwort ändern
  one_coming: Danke! 1 Person ist angemeldet.
  coming: Danke! {count} Personen sind angemeldet.
  not_coming: Danke für die Nachricht. [Du wirst|Sie werden] uns fehlen.
  closed: Die Frist ist abgelaufen. Für Änderungen [schreib|schreiben Sie] bitte den Gastgebern.
  personal_link: Zum Antworten [öffne|öffnen Sie] bitte den persönlichen Link der Gastgeber.
  scan: Scannen und Einladung ansehen
  sample_guest: Familie Beispiel
  reminder: "Hallo {guest}! [Deine|Ihre] Antwort fehlt uns noch, und wir hätten [dich|Sie] gern dabei:\n\n*{name}*\n{date}, {time}\n\n[Antwortest du|Antworten Sie] uns hier?"
  not_saved: "[Deine|Ihre] Antwort wurde nicht gespeichert."
  still_coming: "Die frühere Antwort gilt weiter. Angemeldete Personen: {count}."
  per_person: Wie viele Personen jeweils
  too_many_chosen: Bei „{question}“ stehen mehr Personen, als kommen.
  table: Tisch {table}
  show_code: "[Zeig|Zeigen Sie] diesen Code am Eingang."
  for_hosts: Zugang für Gastgeber
