const uint ANSWER = 42u;
