<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
             xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
             xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"
             xmlns:di="http://www.omg.org/spec/DD/20100524/DI"
             xmlns:flowable="http://flowable.org/bpmn"
             id="starwright" targetNamespace="urn:starwright">

  <process id="starwright_task" name="Operator's task" isExecutable="true">
    <documentation>Work that needs a person. Its business key is the task's id. It is completed when the warehouse no longer holds the work.</documentation>

    <startEvent id="due" name="Work needs a person"/>
    <userTask id="settle" name="${title}"/>
    <endEvent id="settled" name="Settled"/>

    <boundaryEvent id="reminder_due" attachedToRef="settle" cancelActivity="false">
      <timerEventDefinition><timeCycle>${remindCycle}</timeCycle></timerEventDefinition>
    </boundaryEvent>
    <serviceTask id="remind" name="Remind" flowable:expression="${chaser.remind(execution)}"/>
    <endEvent id="reminded"/>

    <boundaryEvent id="overdue" attachedToRef="settle" cancelActivity="false">
      <timerEventDefinition><timeDuration>${escalateAfter}</timeDuration></timerEventDefinition>
    </boundaryEvent>
    <serviceTask id="escalate" name="Escalate" flowable:expression="${chaser.escalate(execution)}"/>
    <endEvent id="escalated"/>

    <sequenceFlow id="due_to_settle" sourceRef="due" targetRef="settle"/>
    <sequenceFlow id="settle_to_settled" sourceRef="settle" targetRef="settled"/>
    <sequenceFlow id="reminder_due_to_remind" sourceRef="reminder_due" targetRef="remind"/>
    <sequenceFlow id="remind_to_reminded" sourceRef="remind" targetRef="reminded"/>
    <sequenceFlow id="overdue_to_escalate" sourceRef="overdue" targetRef="escalate"/>
    <sequenceFlow id="escalate_to_escalated" sourceRef="escalate" targetRef="escalated"/>
  </process>

  <bpmndi:BPMNDiagram id="diagram">
    <bpmndi:BPMNPlane id="plane" bpmnElement="starwright_task">
      <bpmndi:BPMNShape id="due_shape" bpmnElement="due">
        <dc:Bounds x="35" y="45" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="settle_shape" bpmnElement="settle">
        <dc:Bounds x="110" y="30" width="160" height="60"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="settled_shape" bpmnElement="settled">
        <dc:Bounds x="415" y="45" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="reminder_due_shape" bpmnElement="reminder_due">
        <dc:Bounds x="215" y="75" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="remind_shape" bpmnElement="remind">
        <dc:Bounds x="285" y="122" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="reminded_shape" bpmnElement="reminded">
        <dc:Bounds x="415" y="135" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="overdue_shape" bpmnElement="overdue">
        <dc:Bounds x="135" y="75" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="escalate_shape" bpmnElement="escalate">
        <dc:Bounds x="285" y="202" width="90" height="56"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNShape id="escalated_shape" bpmnElement="escalated">
        <dc:Bounds x="415" y="215" width="30" height="30"/>
      </bpmndi:BPMNShape>
      <bpmndi:BPMNEdge id="due_to_settle_edge" bpmnElement="due_to_settle">
        <di:waypoint x="65" y="60"/>
        <di:waypoint x="110" y="60"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="settle_to_settled_edge" bpmnElement="settle_to_settled">
        <di:waypoint x="270" y="60"/>
        <di:waypoint x="415" y="60"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="reminder_due_to_remind_edge" bpmnElement="reminder_due_to_remind">
        <di:waypoint x="230" y="105"/>
        <di:waypoint x="230" y="150"/>
        <di:waypoint x="285" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="remind_to_reminded_edge" bpmnElement="remind_to_reminded">
        <di:waypoint x="375" y="150"/>
        <di:waypoint x="415" y="150"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="overdue_to_escalate_edge" bpmnElement="overdue_to_escalate">
        <di:waypoint x="150" y="105"/>
        <di:waypoint x="150" y="230"/>
        <di:waypoint x="285" y="230"/>
      </bpmndi:BPMNEdge>
      <bpmndi:BPMNEdge id="escalate_to_escalated_edge" bpmnElement="escalate_to_escalated">
        <di:waypoint x="375" y="230"/>
        <di:waypoint x="415" y="230"/>
      </bpmndi:BPMNEdge>
    </bpmndi:BPMNPlane>
  </bpmndi:BPMNDiagram>
</definitions>
