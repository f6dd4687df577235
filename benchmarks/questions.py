"""What every system is asked. The product searches the video first when a question names a thing."""

GENERAL = "What happens in the video?"
GENERAL_AGAIN = "Where does this take place?"
THING = "What colour is the ball?"
THING_AGAIN = "What is the person wearing?"
QUERY = "a ball flies through the air"
STILL_QUERY = "a car drives past"
