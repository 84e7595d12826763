"""The headings that are found without being named, spelt as `column_key` gives them."""

TEXT_COLUMNS = (
    *("text", "sentence", "thought", "automatic thought", "patient question", "entry"),
    *("content", "body", "message", "comment", "post", "review", "tweet", "statement"),
    "utterance",
)
ID_COLUMNS = ("id", "id number", "row id")
LABEL_COLUMNS = (
    *("labels", "label", "dominant distortion", "distortions", "distortion", "form", "forms"),
    *("cognitive distortion", "class", "category", "target", "tags", "sentiment"),
)
WRITER_COLUMNS = (
    *("user", "author", "writer", "user id", "author id", "participant", "username", "userid"),
    *("person", "person id", "participant id", "subject id"),
    *("patient", "patient id", "client", "client id"),
    *("writer id", "authorid", "participantid", "patientid", "clientid"),
    *("user name", "author name", "patient name", "client name"),
)
# Apart from the writers, since "therapist" and "client" are no groups to split data by.
SPEAKER_COLUMNS = ("speaker", "sender")
# Last, since in a study's table "group" says which arm a person is in, and not who they are.
GROUP_COLUMNS = (*WRITER_COLUMNS, "group")
DATE_COLUMNS = (
    *("date", "datetime", "timestamp", "created at", "created utc", "created", "posted at"),
    *("entry date", "post date", "date time", "date/time"),
)
BESIDE_TEXT = frozenset((*ID_COLUMNS, *LABEL_COLUMNS, *GROUP_COLUMNS, "date"))
"""One of these beside a heading for text shows that a row is a header."""
