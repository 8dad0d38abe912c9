"""What lesson 25 says of thread ids agrees with its own exercise."""

from agent_service.turns import Thread
from exercises.lesson_25 import private_threads


def test_the_services_thread_ids_pass_the_exercise_and_a_plain_join_does_not():
    def service_id(user_id, name):
        return Thread(None, None, None, None, user_id, name).id

    assert private_threads.attempt(service_id).status == "passed"
    assert private_threads.attempt(lambda user_id, name: f"{user_id}/{name}").status == "not yet"
