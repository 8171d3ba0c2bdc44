import pytest

from tests.support.lessons import LESSONS, uses_measured_data
from tests.support.runs import KINDS, shared_run


def pytest_generate_tests(metafunc):
    """A test in test_NAME.py meets that lesson's runs. Any other meets every lesson's."""
    if "lesson" not in metafunc.fixturenames:
        return
    own = [each for each in LESSONS if metafunc.module.__name__.endswith(f".test_{each.stem[3:]}")]
    is_run = "runnable" in metafunc.fixturenames
    if is_run or not own:
        cases = []
        for lesson in own or LESSONS:
            marks = [pytest.mark.xdist_group(lesson.stem)]  # one worker, so one run
            if is_run and uses_measured_data(lesson):
                marks.append(pytest.mark.needs("VIBKIT_DATA"))
            cases.append(pytest.param(lesson, id=lesson.stem, marks=marks))
        metafunc.parametrize("lesson", cases)


@pytest.fixture
def runnable(lesson):
    """The lesson, skipped where it needs measured data that is not here."""
    return lesson


@pytest.fixture
def run_of(runnable, tmp_path_factory):
    return lambda kind: shared_run(runnable, kind, tmp_path_factory.getbasetemp())


@pytest.fixture
def as_given(run_of):
    """The lesson run as a learner gets it."""
    return run_of("as_given")


@pytest.fixture
def other(run_of):
    """The lesson run with its solutions, and the OTHER_PARAMETERS of its own test file."""
    return run_of("other")


@pytest.fixture(params=KINDS)
def nb(run_of, request):
    """Each of the two runs in turn."""
    return run_of(request.param)
