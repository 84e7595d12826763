# Model-written. Every slot's words occur both with and without a distortion.
slots:
  person: [my manager, my sister, my neighbour, my partner, my tutor, my flatmate, my dad,
    my coach, my oldest friend, my colleague, my cousin, my landlord]
  event: [the interview, the exam, the presentation, the meeting, the audition, the match,
    the driving test, the dinner, the workshop, the rehearsal, the review, the trip]
  work: [my essay, my report, my painting, my speech, my proposal, my cake, my application,
    my portfolio, my design, my budget, my translation, my lesson plan]
  slip: [missed the bus, forgot a birthday, burnt the rice, lost my keys, overslept,
    sent the wrong file, paid a bill late, skipped the gym, dropped a plate, took a wrong turn,
    mixed up two names, missed a call]
  past: [yesterday, this morning, on Monday, last night, last week, at the weekend, on Friday,
    today, a few days ago, earlier]
  name: [an idiot, a failure, a loser, a fraud, a disgrace, a joke, a fool, a lost cause]
  feeling: [useless, stupid, guilty, unwanted, inadequate, out of place, hopeless, boring]

templates:
  all_or_nothing:
    - "If {work} isn't perfect by {event}, it's worthless."
    - "Either I shine at {event} or I've completely failed {person}."
    - "I {slip} {past}, so the whole day was a total write-off."
    - "Unless {person} loves every part of {work}, it's no good at all."
  overgeneralization:
    - "I {slip} {past}; I always get everything wrong."
    - "{event} went badly {past}, and nothing ever works out for me."
    - "{person} cancelled {past}. Everyone lets me down in the end."
    - "{work} was turned down {past}, as happens every single time I try."
  mental_filter:
    - "{person} praised most of {work}, but all I can think about is the one complaint."
    - "The only thing I remember about {event} is that I {slip}."
    - "{event} went well {past}, yet I keep replaying that one awkward moment."
    - "Whatever else happened {past}, all I see is that I {slip}."
  discounting_positives:
    - "{person} liked {work}, but was only being polite."
    - "{event} went well {past}, but that was just luck."
    - "I finished {work} {past}, which doesn't count as anyone could have done it."
    - "The praise for {work} after {event} means nothing; they say that to everybody."
  jumping_to_conclusions:
    - "{person} was quiet {past} and obviously thinks I'm {feeling}."
    - "I just know {event} will go wrong and {person} will laugh."
    - "{person} hasn't replied about {work}, which must mean it's hated."
    - "There's no point showing {work} at {event}; it's bound to be rejected."
  magnification:
    - "I {slip} {past} and it's an absolute disaster."
    - "If {person} finds a flaw in {work}, my life is over."
    - "One stumble at {event} {past} has destroyed my entire future."
    - "I {slip} before {event}, the worst thing that could possibly happen."
  emotional_reasoning:
    - "I feel {feeling} around {person}, so it must be true."
    - "Feeling this {feeling} about {event} proves that I am."
    - "I felt uneasy about {work} {past}, therefore it is bad."
    - "{event} scared me {past}, and that shows it's really dangerous."
  should_statements:
    - "I should never have needed help from {person} with {work}."
    - "I must not feel {feeling} at {event}, ever."
    - "I {slip} {past}, and at my age I ought to make no mistakes."
    - "{person} should know what I need before {event} without being told."
  labeling:
    - "I {slip}, so I'm {name}."
    - "{person} is {name} for being late {past}."
    - "Only {name} like me would hand in {work}."
    - "After {event} it's official: I am {name}."
  personalization:
    - "{person} was in a bad mood {past}, and it's all my fault."
    - "{event} was called off {past}, surely because of me."
    - "If {person} doesn't enjoy {event}, I'm the one to blame."
    - "I'm responsible for how unhappy {person} was {past}."
  none:
    - "I had coffee with {person} {past}."
    - "{event} was moved to another room {past}."
    - "I {slip} {past}, so I set a reminder."
    - "{person} gave me useful notes on {work}."
    - "I finished {work} {past} and went for a walk."
    - "{event} went well {past}, and I'm pleased."
    - "I felt {feeling} {past}, but a feeling isn't a fact."
    - "I {slip}, which doesn't make me {name}."
    - "{person} should arrive before {event} starts."
    - "I always take a notebook when {person} and I go to {event}."
    - "I was nervous before {event}, and talking to {person} helped."
    - "Parts of {work} are good, and {person} showed me what to improve."
    - "I don't know what {person} thinks of {work}, so I'll ask."
    - "{event} was hard {past}; I'll prepare differently next time."
    - "{person} seemed tired {past}, perhaps from work."
    - "I was disappointed that {work} wasn't chosen {past}."
    - "I'd like {work} to be ready in time for {event}."
    - "I {slip} {past}, and then got on with the day."
    - "{person} offered me a lift to {event}."
    - "I spent an hour on {work} {past}."
    - "We laughed {past} about the time I {slip}."
    - "If {event} runs late, I'll text {person}."
    - "I said sorry to {person} after I {slip}, and we're fine."
    - "It rained on the way to {event} {past}."
    - "I've never shown {work} to {person}, but I might."
