WRONG = {
    "repair_loop": [
        (', "error": ""}', ', "error": state.get("error", "")}', "error is still set"),
        ('["tries"] < 3', '["tries"] < 4', "counted the queries"),
        ("{state['error']}", "unknown", "Show the model the error"),
        ("{state['sql']}", "yours", "its failed query"),
        ("prompt +=", "prompt =", "needs the question"),
    ],
    "own_rows_only": [
        ("city: str, ", "city: str, traveller: str, ", "that the model fills in"),
        ("runtime.context.user_id", '"mei"', "o'neill"),
        (
            "sql, [runtime.context.user_id, city]",
            "sql[:-1] + f\"'{city}'\", [runtime.context.user_id]",
            "Heron Bridge",
        ),
        (", city]", ', city.replace("\'", "")]', "Xi'an"),
    ],
    "approved_move": [
        ("traveller = ?", "? IS NOT NULL", "someone else's"),
        (" AND status = 'confirmed'", "", "is cancelled"),
        ('!= "approve"', "is None", "was 'no'"),
        ("as db, db:", "as db:", "was 'approve'"),
        ("{found[0]}", "{booking_id}", "Name the hotel"),
    ],
}

RIGHT = {
    "repair_loop": [
        """
        def build_repair_loop(write_sql, run):
            def once(state):
                tries = state.get("tries", 0) + 1
                sql = write_sql(" ".join(state.get(k, "") for k in ("question", "sql", "error")))
                try:
                    return Command(update={"rows": run(sql), "error": ""})
                except sqlite3.Error as error:
                    update = {"sql": sql, "error": repr(error), "tries": tries}
                    return Command(update=update, goto="once" if tries < 3 else END)

            return StateGraph(Attempt).add_node(once).add_edge(START, "once").compile()
        """
    ],
    "own_rows_only": [
        """
        def make_finder(path):
            @tool
            def booked_in(runtime: ToolRuntime, city: str) -> str:
                "List booked hotels."
                with closing(sqlite3.connect(path)) as db:
                    cities = dict(db.execute("SELECT name, city FROM hotels"))
                    sql = "SELECT hotel FROM bookings WHERE traveller = :who"
                    rows = db.execute(sql, {"who": runtime.context.user_id}).fetchall()
                return str([hotel for (hotel,) in rows if cities[hotel] == city])

            return booked_in
        """
    ],
    "approved_move": [
        """
        def make_mover(path):
            @tool
            def move_booking(booking_id: int, check_in: date, runtime: ToolRuntime) -> str:
                "Move a booking."
                with closing(sqlite3.connect(path, isolation_level=None)) as db:
                    sql = "SELECT traveller, status, hotel FROM bookings WHERE id = ?"
                    rows = db.execute(sql, [booking_id]).fetchall()
                    if not rows or rows[0][:2] != (runtime.context.user_id, "confirmed"):
                        return "No such booking."
                    if interrupt({"hotel": rows[0][2], "to": str(check_in)}) == "approve":
                        sql = "UPDATE bookings SET check_in = ? WHERE id = ?"
                        db.execute(sql, [str(check_in), booking_id])
                        return "Moved."
                return "Not moved."

            return move_booking
        """
    ],
}
