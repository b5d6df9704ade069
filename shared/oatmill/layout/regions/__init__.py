"""These steps set apart what is not running text: margins, figures, watermarks and rotated text."""
