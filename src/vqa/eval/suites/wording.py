"""How the pairs are asked. Training must not borrow these, or the suite would test recall of its wording."""

DIRECTION_QUESTIONS = (
    "In which direction does {subject} travel?",
    "Where is {subject} heading?",
    "As seen on screen, which way is {subject} going?",
    "Watch {subject}. What is the direction of travel?",
    "Towards which edge of the frame does {subject} move?",
    "How does {subject} cross the frame?",
)
DIRECTION_ANSWERS = (
    {"left": "left", "right": "right", "up": "up", "down": "down"},
    {"left": "leftwards", "right": "rightwards", "up": "upwards", "down": "downwards"},
    {
        "left": "towards the left edge",
        "right": "towards the right edge",
        "up": "towards the top edge",
        "down": "towards the bottom edge",
    },
    {
        "left": "from right to left",
        "right": "from left to right",
        "up": "from bottom to top",
        "down": "from top to bottom",
    },
)

# Each question, and its answer where `one` comes before `other`.
ORDER = (
    ("Which of these happens first?", "{one}"),
    ("What does the clip begin with?", "{one}"),
    ("Which of the two is seen earlier?", "{one}"),
    ("Which of these happens last?", "{other}"),
    ("What does the video end with?", "{other}"),
    ("Which one comes later?", "{other}"),
    ("In what order do things happen?", "{one}, then {other}"),
    ("Which sequence matches the video?", "first {one}, and after that {other}"),
)

# Each question, and its answers for the slow copy and the fast one.
SPEED = (
    ("Has this clip been sped up or slowed down?", "slowed down", "sped up"),
    ("How does the movement compare with real life?", "slower", "faster"),
    ("Is the action quick or slow?", "slow", "quick"),
    ("At what pace does it all happen?", "at a slow pace", "at a rapid pace"),
    ("How fast is the movement?", "very slow", "very fast"),
    ("Does this look like slow motion or fast forward?", "slow motion", "fast forward"),
)
