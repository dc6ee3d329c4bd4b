"""The methods. Each turns keys into steps, and knows no words, markup or files."""
