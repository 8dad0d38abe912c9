WRONG = {
    "storable_booking": [
        ("sorted(guests)", "guests", "record's 'guests'"),
        (r'replace("\x00", "")', r'strip("\x00")', "record's 'note'"),
    ],
    "bounded_thread": [
        ("*removals, ", "", "after turn 3, with keep=4"),
        ("[: -(keep - 1)]", "[:-keep]", "after turn 3, with keep=4"),
    ],
    "expire_threads": [
        ("max(when, latest.get(thread_id, when))", "when", "['ana', 'mei', 'omar']"),
        ("saver.delete_thread(thread_id)", "pass", "These threads are left"),
        ("when = datetime", "saver.delete_thread(thread_id); when = datetime", "still listing"),
    ],
}
