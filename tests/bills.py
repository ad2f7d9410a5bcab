"""Made-up bills, as plain text."""

from email.message import EmailMessage


def bill(issuer, heading, day, total, number, due=None):
    return "\n".join(
        [
            *(issuer, f"{len(issuer)} {issuer.split()[0]} Street", f"York YO{len(issuer)} 4AB", ""),
            *("Ms Nora Quill", "14 Alder Road", "Leeds LS6 2QT", ""),
            *(heading, f"{heading} no: {number}", f"Date: {day}"),
            *([f"Due date: {due:%d %B %Y}"] if due else []),
            *("", f"Work and materials {total}", f"Total {total}", ""),
        ]
    )


def mail(sender, attached):
    message = EmailMessage()
    message["From"], message["Subject"] = f"{sender} <desk@example.org>", "Thank you for your stay"
    message["Date"] = "Sat, 01 Jun 2024 12:00:00 +0000"
    message.set_content("We hope to see you again.")
    message.add_attachment(attached, filename="bill.txt")
    return message.as_string()
