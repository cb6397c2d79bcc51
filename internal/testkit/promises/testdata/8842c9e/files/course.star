course(
    format = 1, roster = "export.csv",
    due = "2027-05-05 23:59", zone = "America/Chicago", grace_minutes = 5,
    late_percent = 10, late_days = 3, attempt = "last",
    extensions = {"s2": "2027-05-08 12:00"},
    submitted = {"s1": "2027-05-05 10:00", "s2": "2027-05-07 10:00", "s5": "2027-05-06 09:30"},
    excused = ["s6"],
)
