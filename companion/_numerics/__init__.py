"""Fast or exact routines behind the subject. They change no result, only its speed or rounding."""
