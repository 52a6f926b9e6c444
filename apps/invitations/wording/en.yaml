# A text may differ by occasion, with "any" for the rest.
locale: en_US
date: "EEEE, MMMM d, y"
time: "h:mm a"
language: English

unknown:
  time: time to be announced
  venue: a place to be announced
  dress_code: as you like
  deadline: the day of the event

texts:
  hero.subtitle:
    wedding: With full hearts, we ask you to be with us on the day we join our lives
    xv: Some days are dreamed of for years, and I want to spend this one with you
    baptism: With great joy we invite you to share in a first blessing
    birthday: Another year deserves a celebration with the very best company
    graduation: Every effort was worth it, and we want to celebrate with you
    study_group: Learning goes better together. There is a seat for you
    any: We would love to share this day with you
  prayer.title: A prayer
  prayer.text:
    wedding: Lord, bless the road we begin together, and let our home never lack patience, joy and love.
    xv: Thank you, Lord, for my life, my family and everyone who has watched me grow. Walk with me into what comes next.
    baptism: Lord, guard these small steps, light the way and surround this life with love.
    any: Thank you, Lord, for bringing us together. Bless this day and all who share it.
  story.title:
    wedding: Our story
    xv: A new chapter
    any: Why we celebrate
  story.text:
    wedding: Some meetings change everything. We have chosen to walk on together, and we want to take this step among the people we love most.
    xv: Growing up is sweeter when you are surrounded by love. I carry all I have been given, and I cannot wait for what comes next.
    any: The best moments are the shared ones, and this one would not be complete without you.
  sponsors.title: With their love
  sponsors.text: Standing beside us on this day
  event_details.title:
    study_group: When we meet
    any: Save the date
  location.title: Where to find us
  itinerary.title: Order of the day
  itinerary.text: So that you do not miss a moment.
  dress_code.title: What to wear
  dress_code.text: Thank you for joining in with this detail, too.
  gallery.title: Moments
  gallery.text: A few of the memories that brought us here.
  accommodation.title: Where to stay
  accommodation.text: If you are coming from far away, here is somewhere to rest.
  registry.title: Gifts
  registry.text: Your company is the best gift. If you would like to give something more, here are some ideas.
  faq.title: Good to know
  faq.question_1: When does it start?
  faq.answer_1: We begin at {time} on {date}.
  faq.question_2: Where is it?
  faq.answer_2: We meet at {places}.
  faq.question_3: What should I wear?
  faq.answer_3: "The dress code is: {dress_code}."
  faq.question_4: When should I reply by?
  faq.answer_4: Please let us know by {deadline}.
  faq.question_5: How many of us can come?
  faq.answer_5: Your personal invitation says how many seats we have kept for you.
  thank_you.title: Thank you
  thank_you.text: For being part of the journey. We cannot wait to see you.

words:
  you: "[you|you, politely]"
  occasion:
    wedding: We are getting married
    xv: My quinceañera
    baptism: Baptism
    birthday: Birthday
    graduation: Graduation
    study_group: Study group
    any: You are invited
  message: "Hello, {guest}! We are delighted to send you this invitation:\n\n*{name}*\n{date}, {time}\n\nSee it and reply here:"
  invited: You are invited
  for: For
  one_pass: 1 seat reserved
  passes: "{count} seats reserved"
  one_day: 1 day to go
  days: "{count} days to go"
  today: It is today!
  ceremony: Ceremony
  reception: Reception
  directions: Directions
  calendar: Add to calendar
  card: Download the card
  open: See more
  dress_code: Dress code
  photo: Photo
  rsvp: Reply now
  rsvp_title: Will you join us?
  rsvp_by: Please reply by {deadline}.
  how_many: How many of you will come?
  one_person: Yes, 1 person
  people: Yes, {count} people
  cannot: Sadly, no
  note: A message for the hosts (optional)
  send: Send reply
  change: Change my reply
  one_coming: Thank you! 1 person is confirmed.
  coming: Thank you! {count} people are confirmed.
  not_coming: Thank you for letting us know. We will miss you.
  closed: Replies have closed. For any change, please write to the hosts.
  personal_link: To reply, open the personal link that the hosts sent you.
  scan: Scan to see the invitation
  sample_guest: The Example family
  reminder: "Hello, {guest}! We have not heard from you yet, and we would love to have you with us:\n\n*{name}*\n{date}, {time}\n\nWould you reply here?"
  not_saved: Your reply was not saved.
  still_coming: "Your earlier reply stands. People confirmed: {count}."
  per_person: How many people for each
  too_many_chosen: “{question}” has more people than are coming.
  table: Table {table}
  show_code: Show this code at the door.
  for_hosts: Sign-in for hosts
