# "[a|b]" is the familiar and the polite form. A text may differ by occasion, with "any" for the rest.
locale: es_MX
date: "EEEE d 'de' MMMM 'de' y"
time: "h:mm a"
language: Mexican Spanish

unknown:
  time: hora por confirmar
  venue: un lugar por confirmar
  dress_code: libre
  deadline: la fecha del evento

texts:
  hero.subtitle:
    wedding: Con el corazón lleno de alegría, queremos que nos [acompañes|acompañe] el día en que unimos nuestras vidas
    xv: Hay días que se sueñan toda la vida, y este quiero vivirlo [contigo|con usted]
    baptism: Con inmensa alegría [te|le] invitamos a compartir su primer sacramento
    birthday: Un año más merece celebrarse con la gente que más se quiere
    graduation: Cada esfuerzo valió la pena, y queremos celebrarlo [contigo|con usted]
    study_group: En compañía se aprende mejor. Hay un lugar para [ti|usted]
    any: Nos encantará compartir este día [contigo|con usted]
  prayer.title: Una oración
  prayer.text:
    wedding: Señor, bendice el camino que hoy comenzamos juntos, y que en nuestro hogar nunca falten la paciencia, la alegría y el amor.
    xv: Gracias, Señor, por la vida, por mi familia y por cada persona que me ha visto crecer. Acompaña mis pasos en esta nueva etapa.
    baptism: Señor, cuida sus pasos, ilumina su camino y rodea su vida de amor.
    any: Gracias, Señor, por reunirnos. Bendice este día y a quienes lo comparten con nosotros.
  story.title:
    wedding: Nuestra historia
    xv: Un nuevo capítulo
    any: Por qué celebramos
  story.text:
    wedding: Hay encuentros que lo cambian todo. Elegimos caminar juntos, y queremos dar este paso rodeados de quienes más queremos.
    xv: Crecer es más bonito cuando se hace rodeada de cariño. Llevo conmigo todo lo que he recibido, y miro con ilusión lo que viene.
    any: Los mejores momentos son los que se comparten, y este no estaría completo sin [ti|usted].
  sponsors.title: Con su cariño
  sponsors.text: Nos acompañan en este día tan especial
  event_details.title:
    study_group: Cuándo nos vemos
    any: "[Aparta|Aparte] la fecha"
  location.title: Dónde nos vemos
  itinerary.title: Itinerario
  itinerary.text: Para que no [te pierdas|se pierda] ningún momento.
  dress_code.title: Código de vestimenta
  dress_code.text: Gracias por acompañarnos también en este detalle.
  gallery.title: Momentos
  gallery.text: Algunos recuerdos que nos trajeron hasta aquí.
  accommodation.title: Hospedaje
  accommodation.text: Si [vienes|viene] de lejos, aquí [tienes|tiene] dónde descansar.
  registry.title: Mesa de regalos
  registry.text: "[Tu|Su] presencia es el mejor regalo. Si además [quieres|desea] tener un detalle, aquí hay algunas ideas."
  faq.title: Preguntas frecuentes
  faq.question_1: ¿A qué hora comienza?
  faq.answer_1: Comenzamos a las {time}, el {date}.
  faq.question_2: ¿Dónde será?
  faq.answer_2: Nos vemos en {places}.
  faq.question_3: ¿Cómo debo vestir?
  faq.answer_3: "El código de vestimenta es: {dress_code}."
  faq.question_4: ¿Hasta cuándo puedo confirmar?
  faq.answer_4: "[Tienes|Tiene] hasta el {deadline}."
  faq.question_5: ¿Cuántas personas podemos ir?
  faq.answer_5: "[Tu|Su] invitación personal indica cuántos lugares [te|le] reservamos."
  thank_you.title: Gracias
  thank_you.text: Por ser parte de este camino. [Te|Le] esperamos con mucho cariño.

words:
  you: "[tú|usted]"
  occasion:
    wedding: Nos casamos
    xv: Mis XV años
    baptism: Bautizo
    birthday: Cumpleaños
    graduation: Graduación
    study_group: Grupo de estudio
    any: "[Te|Le] invitamos"
  message: "Hola, {guest}. Con mucho cariño [te|le] enviamos esta invitación:\n\n*{name}*\n{date}, {time}\n\nAquí [puedes|puede] verla y confirmar [tu|su] asistencia:"
  invited: "[Te|Le] invitamos"
  for: Para
  one_pass: 1 lugar reservado
  passes: "{count} lugares reservados"
  one_day: Falta 1 día
  days: Faltan {count} días
  today: ¡Es hoy!
  ceremony: Ceremonia
  reception: Recepción
  directions: Cómo llegar
  calendar: Agregar al calendario
  card: Descargar la tarjeta
  open: Ver más
  dress_code: Vestimenta
  photo: Foto
  rsvp: Confirmar asistencia
  rsvp_title: ¿Nos [acompañas|acompaña]?
  rsvp_by: "[Confirma|Confirme] a más tardar el {deadline}."
  how_many: ¿Cuántas personas asistirán?
  one_person: Sí, 1 persona
  people: Sí, {count} personas
  cannot: No será posible asistir
  note: Un mensaje para los anfitriones (opcional)
  send: Enviar respuesta
  change: Cambiar mi respuesta
  one_coming: ¡Gracias! Quedó confirmada 1 persona.
  coming: ¡Gracias! Quedaron confirmadas {count} personas.
  not_coming: Gracias por avisarnos. [Te|Le] vamos a extrañar.
  closed: El plazo para confirmar ya terminó. Para cualquier cambio, [escribe|escriba] a los anfitriones.
  personal_link: Para confirmar, [abre|abra] el enlace personal que [te|le] enviaron los anfitriones.
  scan: "[Escanea|Escanee] para ver la invitación"
  sample_guest: Familia Ejemplo
  reminder: "Hola, {guest}. Aún no tenemos [tu|su] respuesta y nos encantaría contar [contigo|con usted]:\n\n*{name}*\n{date}, {time}\n\n¿Nos [confirmas|confirma] aquí?"
  not_saved: "[Tu|Su] respuesta no se guardó."
  still_coming: "Sigue valiendo la respuesta anterior. Personas confirmadas: {count}."
  per_person: Cuántas personas de cada opción
  too_many_chosen: En «{question}» hay más personas de las que asistirán.
  table: Mesa {table}
  show_code: "[Muestra|Muestre] este código en la entrada."
  for_hosts: Acceso para anfitriones
