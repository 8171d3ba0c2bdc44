from .problem import Problem as Problem
from .scoring import Marks as Marks
from .student import Homework as Homework
from .student import Mystery as Mystery
from .student import open_assignment as open_assignment
from .student import open_homework as open_homework
from .student import practice_homework as practice_homework
from .student import practice_machine as practice_machine
