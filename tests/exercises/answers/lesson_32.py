WRONG = {
    "long_leave": [("sum(", "max(", "6 and 6 days"), ("> 10", ">= 10", "for 10 days")],
    "own_leave": [
        (", limit=200", "", "Got:      10"),
        ('shelf("leave", runtime.context)', '("leave",)', "another user's leave"),
        ("list_leave(runtime", "list_leave(user: str, runtime", "The model could set"),
    ],
    "own_threads": [
        ("survived and is_gone", "survived", "kept her thread"),
        ("survived and is_gone", "is_gone", "deleted Mei's thread"),
        ("?user=mei", "", "deleted Mei's thread"),
    ],
}
RIGHT = {
    "long_leave": [
        """
        def approver_of(pause):
            left = 10
            for request in pause["action_requests"]:
                left -= days_in(request["args"])
            return "manager" if left >= 0 else "director"
        """
    ],
    "own_leave": [
        '''
        def leave_lister(shelf):
            @tool
            def my_leave(runtime: ToolRuntime) -> list:
                """Show my leave."""
                mine = shelf("leave", runtime.context)
                return [item.value for item in runtime.store.search(mine, limit=1000)]

            return my_leave
        '''
    ],
    "own_threads": [
        """
        async def deleting_is_safe(mei, omar):
            seen = []
            for client, params in (omar, {"user": "mei"}), (mei, {}):
                await client.delete("/threads/trip", params=params)
                seen.append((await mei.get("/threads/trip")).is_success)
            return seen == [True, False]
        """
    ],
}
